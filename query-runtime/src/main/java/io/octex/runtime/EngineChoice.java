package io.octex.runtime;

import io.octex.gpu.GpuHost;
import java.util.Locale;

/** Which engine a user wants. */
public enum EngineChoice {
  /** The GPU if the host has one, even one that turns out not to work; else the CPU. */
  AUTO,
  GPU,
  CPU;

  /** Whether this choice comes to the GPU on this host. */
  public boolean meansGpuHere() {
    return this == GPU || (this == AUTO && GpuHost.hasGpu());
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
