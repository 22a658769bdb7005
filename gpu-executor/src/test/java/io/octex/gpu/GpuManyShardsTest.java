package io.octex.gpu;

import io.octex.lattice.engine.Engine;
import io.octex.lattice.testing.ManyShardsContract;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(NeedsGpu.class)
class GpuManyShardsTest extends ManyShardsContract {
  @Override
  protected Engine openEngine() {
    return new GpuEngine(0);
  }
}
