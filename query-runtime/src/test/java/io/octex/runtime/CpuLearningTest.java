package io.octex.runtime;

class CpuLearningTest extends LearningContract {
  @Override
  EngineChoice engine() {
    return EngineChoice.CPU;
  }
}
