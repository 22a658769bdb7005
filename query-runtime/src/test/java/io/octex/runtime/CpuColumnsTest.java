package io.octex.runtime;

import java.time.Duration;

class CpuColumnsTest extends ColumnsContract {
  @Override
  OpenOptions options() {
    return OpenOptions.defaults()
        .withEngine(EngineChoice.CPU)
        .withRefresh(Duration.ZERO)
        .withAudits(false);
  }
}
