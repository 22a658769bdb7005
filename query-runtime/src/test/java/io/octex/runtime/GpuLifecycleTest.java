package io.octex.runtime;

import io.octex.gpu.GpuEngine;
import io.octex.gpu.NeedsGpu;
import io.octex.gpu.cuda.PinnedMemory;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsGpu.class)
class GpuLifecycleTest extends LifecycleContract {
  /** Holds the process's context open between the cycles, and measures it. */
  private GpuEngine witness;

  @BeforeEach
  void openWitness() {
    witness = new GpuEngine(0);
  }

  @AfterEach
  void closeWitness() {
    witness.close();
  }

  @Override
  Map<String, Long> engineMemory() {
    return Map.of("HBM", -witness.freeBytes(), "pinned", PinnedMemory.pinnedBytes());
  }

  @Override
  long memoryNoise() {
    return 0;
  }

  @Override
  int cycles() {
    return 100;
  }

  @Override
  OpenOptions options() {
    return OpenOptions.defaults().withEngine(EngineChoice.GPU).withRefresh(Duration.ZERO);
  }
}
