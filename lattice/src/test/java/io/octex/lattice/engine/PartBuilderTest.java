package io.octex.lattice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import io.octex.lattice.data.Metric;
import io.octex.lattice.fit.Tuning;
import io.octex.lattice.model.Copies;
import io.octex.lattice.model.ElementType;
import io.octex.lattice.model.Lengths;
import io.octex.lattice.model.Matrices;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.model.VectorFormat;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartBuilderTest {
  private static final int DIMENSION = 131;

  private final Random random = new Random(1);
  private final VectorFormat format =
      new VectorFormat(Metric.IP, ElementType.FLOAT16, new float[DIMENSION], 0);

  @ParameterizedTest
  @CsvSource({"0, 8, 0", "1, 4, 0", "128, 8, 1", "259, 4, 1", "259, 8, 0"})
  void givesEachRowTheSketchAndLengthThatItHasAlone(int rows, int bits, float rightAngle) {
    // Offsets this far apart make some coordinates pass either end of a byte.
    float[] offsets = new float[64];
    for (int j = 0; j < offsets.length; j++) {
      offsets[j] = 5 * j - 30;
    }
    Sketcher sketcher =
        new Sketcher(
            Matrices.gaussian(1, DIMENSION, random)[0],
            Matrices.gaussian(DIMENSION, offsets.length, random),
            offsets,
            bits,
            rightAngle);
    Part part = build(Matrices.gaussian(rows, DIMENSION, random), sketcher);

    assertThat(part.rows()).isEqualTo(rows);
    byte[] sketches = new byte[rows * sketcher.width()];
    float[] vector = new float[DIMENSION];
    for (int row = 0; row < rows; row++) {
      format.type().decode(part.vectors().array(), row * format.vectorBytes(), vector);
      sketcher.pack(sketcher.sketch(vector), sketches, row * sketcher.width());
      assertThat(part.lengths().getFloat(row * Float.BYTES))
          .isEqualTo((float) Lengths.of(vector, 0, DIMENSION));
    }
    assertThat(part.sketches()).isEqualTo(ByteBuffer.wrap(sketches));
  }

  private Part build(float[][] vectors, Sketcher sketcher) {
    Ids ids = new Ids(IdType.INT64);
    PartBuilder builder = new PartBuilder(ids.type(), format.vectorBytes());
    byte[] stored = new byte[format.vectorBytes()];
    for (int row = 0; row < vectors.length; row++) {
      ids.add(row);
      format.type().encode(vectors[row], stored, 0);
      builder.add(ids, row, format.fingerprint(vectors[row]), stored, 0);
    }
    Copies none = new Copies(new byte[0], new int[0], new int[0]);
    return builder.build(new Model(Tuning.AUTOMATIC.assume(DIMENSION, 1), format, sketcher, none));
  }
}
