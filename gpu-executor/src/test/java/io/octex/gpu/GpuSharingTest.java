package io.octex.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.gpu.cuda.Driver;
import io.octex.lattice.cpu.CpuEngine;
import io.octex.lattice.data.Metric;
import io.octex.lattice.engine.Batch;
import io.octex.lattice.engine.BatchRequest;
import io.octex.lattice.engine.Effort;
import io.octex.lattice.engine.Engine;
import io.octex.lattice.engine.Shard;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Model;
import io.octex.lattice.testing.Shards;
import io.octex.lattice.testing.Vectors;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jcuda.driver.CUcontext;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A search disturbs neither the next one nor the application's own use of CUDA. */
@ExtendWith(NeedsGpu.class)
class GpuSharingTest {
  private static final float[][] VECTORS = Vectors.embeddings(20_000, 32, 1);
  private static final float[][] FEW = Arrays.copyOf(VECTORS, 3);
  private static final Model MODEL = Shards.fit(VECTORS, Metric.L2, Tuning.AUTOMATIC);

  private Engine engine;
  private List<Shard> shards;
  private Batch batch;

  @BeforeEach
  void openAQuickShardAndASlowOne() {
    engine = new GpuEngine(0);
    shards =
        List.of(
            Shards.complete(engine, MODEL, Shards.part(MODEL, FEW)),
            Shards.complete(engine, MODEL, Shards.part(MODEL, VECTORS)));
    batch = engine.newBatch(shards, FEW.length);
    batch.load(List.of(FEW), Batch.OwnRow.FOUND);
  }

  @AfterEach
  void close() {
    batch.close();
    shards.forEach(Shard::close);
    engine.close();
  }

  @Test
  void aSearchThatFailsHalfwayLeavesNothingInTheNextOnesHits() {
    BatchRequest next = new BatchRequest(Effort.EXACT, 4096);
    long[] expected = hits(next);
    try (Engine cpu = new CpuEngine(1)) {
      BatchRequest failing =
          new BatchRequest(
              Effort.EXACT, 2048, List.of(Shards.flat(cpu, MODEL, FEW, 0, 1)), List.of());

      for (int run = 0; run < 20; run++) {
        assertThatThrownBy(() -> batch.start(failing)).isInstanceOf(ClassCastException.class);
        assertThat(hits(next)).isEqualTo(expected);
      }
    }
  }

  @Test
  void theApplicationMayWaitForTheDeviceWhileSearchesBecomeGraphs() {
    CompletableFuture<Void> searching =
        CompletableFuture.runAsync(
            () -> {
              for (int pool = 16; pool < 116; pool++) {
                BatchRequest request = new BatchRequest(new Effort(16, 16, 4, pool, pool), 10);
                long[] launched = hits(request);
                assertThat(hits(request)).isEqualTo(launched);
              }
            });

    int status;
    do {
      status = JCudaDriver.cuCtxSynchronize();
    } while (status == CUresult.CUDA_SUCCESS && !searching.isDone());

    searching.join();
    assertThat(status).isEqualTo(CUresult.CUDA_SUCCESS);
  }

  @Test
  void aThreadCanKeepItsOwnContextThroughASearch() {
    CUcontext searchers = currentContext();
    try (Engine other = new GpuEngine(0, true)) {
      other.freeBytes();
      CUcontext own = currentContext();

      Driver.keepingContext(() -> hits(new BatchRequest(Effort.EXACT, 1)));

      assertThat(currentContext()).isEqualTo(own).isNotEqualTo(searchers);
    }
  }

  private long[] hits(BatchRequest request) {
    LongBuffer found = batch.start(request).get().candidates();
    long[] copy = new long[found.limit()];
    found.get(0, copy);
    return copy;
  }

  private static CUcontext currentContext() {
    CUcontext context = new CUcontext();
    JCudaDriver.cuCtxGetCurrent(context);
    return context;
  }
}
