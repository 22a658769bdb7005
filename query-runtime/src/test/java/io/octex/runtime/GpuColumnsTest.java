package io.octex.runtime;

import io.octex.gpu.NeedsGpu;
import java.time.Duration;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsGpu.class)
class GpuColumnsTest extends ColumnsContract {
  @Override
  OpenOptions options() {
    return OpenOptions.defaults()
        .withEngine(EngineChoice.GPU)
        .withRefresh(Duration.ZERO)
        .withAudits(false);
  }
}
