package io.octex.runtime;

class CpuUpsertsTest extends UpsertsContract {
  @Override
  EngineChoice engine() {
    return EngineChoice.CPU;
  }
}
