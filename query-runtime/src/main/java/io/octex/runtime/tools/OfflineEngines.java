package io.octex.runtime.tools;

import io.octex.format.history.Version;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.Footprint;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.engine.VectorPlace;
import io.octex.lattice.model.Model;
import io.octex.runtime.OpenOptions;
import io.octex.runtime.placement.Engines;
import io.octex.runtime.placement.LoadOptions;
import io.octex.runtime.segment.Segments;
import java.io.IOException;
import java.util.List;

/** Engines for work on all shards of a stored build, with no deletes, refreshes or audits. */
public final class OfflineEngines implements AutoCloseable {
  private final Engines engines;

  /** Takes from the options the engine, its devices and threads, and the memory settings. */
  public OfflineEngines(OpenOptions options) {
    List<VectorPlace> places =
        switch (options.vectors()) {
          case AUTO -> List.of(VectorPlace.ENGINE, VectorPlace.HOST);
          case GPU -> List.of(VectorPlace.ENGINE);
          case HOST -> List.of(VectorPlace.HOST);
        };
    engines =
        Engines.open(
            new LoadOptions(
                options.engine().meansGpuHere(),
                options.threads(),
                options.devices(),
                options.memoryLimit(),
                places,
                0,
                1,
                List.of()));
  }

  /** The version must be closed before these engines. */
  public Segments load(Version version) throws IOException {
    return Segments.load(version, engines);
  }

  /**
   * An empty shard on the first engine. Its full vectors go to the host if they may, and the engine
   * lacks the room to calibrate with them.
   */
  Shard newShard(Model model, int rows) {
    Engine engine = engines.get(0);
    List<VectorPlace> places = engines.options().vectorPlaces();
    boolean fits = Footprint.of(model, rows).buildPeak() < engine.freeBytes();
    return engine.newShard(model, rows, places.get(fits ? 0 : places.size() - 1));
  }

  @Override
  public void close() {
    engines.close();
  }
}
