package io.octex.runtime;

import io.octex.gpu.NeedsGpu;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsGpu.class)
class GpuLearningTest extends LearningContract {
  @Override
  EngineChoice engine() {
    return EngineChoice.GPU;
  }
}
