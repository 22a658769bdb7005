package io.octex.runtime;

import io.octex.gpu.NeedsGpu;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsGpu.class)
class GpuUpsertsTest extends UpsertsContract {
  @Override
  EngineChoice engine() {
    return EngineChoice.GPU;
  }
}
