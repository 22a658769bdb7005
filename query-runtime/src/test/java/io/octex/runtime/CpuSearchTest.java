package io.octex.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuSearchTest extends SearchContract {
  @Override
  OpenOptions options() {
    return OpenOptions.defaults()
        .withEngine(EngineChoice.CPU)
        .withRefresh(Duration.ZERO)
        .withAudits(false);
  }

  @Test
  void theManualsFirstExampleRuns(@TempDir Path folder) throws Exception {
    assertThat(
            new Manual("searching.md")
                .runExample(
                    1,
                    "String location, String label, float[] query",
                    folder,
                    indexes.location(),
                    "model-0a",
                    BASE[8]))
        .isEqualTo("|8 in build 0a|8 at 0.0");
  }

  @Test
  void theManualsExampleOfFlatBuffersRuns(@TempDir Path folder) throws Exception {
    ByteBuffer values = ByteBuffer.allocateDirect(2 * Float.BYTES * BASE[0].length);
    values.duplicate().order(ByteOrder.nativeOrder()).asFloatBuffer().put(BASE[8]).put(BASE[9]);

    assertThat(
            new Manual("searching.md")
                .runExample(
                    2,
                    "OctexIndex index, ByteBuffer values, int dimension",
                    folder,
                    index,
                    values,
                    BASE[0].length))
        .isEqualTo("|query 1 is nearest to 9");
  }
}
