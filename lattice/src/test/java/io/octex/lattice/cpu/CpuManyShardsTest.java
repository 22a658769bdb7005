package io.octex.lattice.cpu;

import io.octex.lattice.engine.Engine;
import io.octex.lattice.testing.ManyShardsContract;

class CpuManyShardsTest extends ManyShardsContract {
  @Override
  protected Engine openEngine() {
    return new CpuEngine(1);
  }
}
