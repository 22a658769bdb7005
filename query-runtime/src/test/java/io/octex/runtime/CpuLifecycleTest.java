package io.octex.runtime;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;

class CpuLifecycleTest extends LifecycleContract {

  @Override
  int cycles() {
    return 1000;
  }

  @Override
  OpenOptions options() {
    return OpenOptions.defaults().withEngine(EngineChoice.CPU).withRefresh(Duration.ZERO);
  }

  @Override
  Map<String, Long> engineMemory() {
    System.gc();
    return Map.of("heap", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }

  /** A version takes about half a MiB. */
  @Override
  long memoryNoise() {
    return 12 << 20;
  }
}
