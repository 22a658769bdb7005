package io.octex.format.tables;

import static io.octex.format.tables.Fields.FLOAT32;
import static io.octex.format.tables.Fields.INT32;
import static io.octex.format.tables.Fields.INT8;
import static io.octex.format.tables.Fields.fixedList;

import io.octex.format.Manifest;
import io.octex.lattice.model.Copies;
import io.octex.lattice.model.Model;
import io.octex.lattice.model.Sketcher;
import io.octex.lattice.model.VectorFormat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** {@code model.arrow}: one row, with a column for each of the model's arrays. */
final class ModelFile {
  private ModelFile() {}

  static void write(OutputStream out, String build, Model model) throws IOException {
    Sketcher sketcher = model.sketcher();
    Copies copies = model.copies();
    int dimension = model.dimension();
    try (ArrowOutput arrow =
        new ArrowOutput(
            out,
            build,
            Fields.plain("exponent", INT32),
            Fields.plain("right_angle", FLOAT32),
            fixedList("origin", FLOAT32, dimension),
            fixedList("mean", FLOAT32, dimension),
            fixedList("basis", FLOAT32, dimension * sketcher.coordinates()),
            fixedList("offsets", FLOAT32, sketcher.coordinates()),
            fixedList("matrices", INT8, copies.matrices().length),
            fixedList("shifts", INT32, copies.shifts().length),
            fixedList("multipliers", INT32, copies.grids()))) {
      arrow.array(1).buffer(Integer.BYTES).putInt(model.format().exponent());
      arrow.array(1).buffer(Float.BYTES).putFloat(sketcher.rightAngle());
      put(arrow, model.format().origin());
      put(arrow, sketcher.mean());
      put(arrow, sketcher.basis());
      put(arrow, sketcher.offsets());
      list(arrow, copies.matrices().length, 1).put(copies.matrices());
      list(arrow, copies.shifts().length, Integer.BYTES).asIntBuffer().put(copies.shifts());
      list(arrow, copies.grids(), Integer.BYTES).asIntBuffer().put(copies.multipliers());
      arrow.endBatch(1);
      arrow.finish();
    }
  }

  static Model read(InputStream in, Manifest manifest) throws IOException {
    List<Model> models = new ArrayList<>();
    ArrowInput.forEachBatch(in, batch -> models.add(read(batch, manifest)));
    return models.get(0);
  }

  private static Model read(ArrowInput batch, Manifest manifest) {
    int exponent = batch.column("exponent").buffer().getInt();
    float rightAngle = batch.column("right_angle").buffer().getFloat();
    VectorFormat format =
        new VectorFormat(
            manifest.metric(), manifest.elementType(), floats(batch, "origin"), exponent);
    float[] mean = floats(batch, "mean");
    float[] weights = floats(batch, "basis");
    int width = weights.length / mean.length;
    float[][] basis = new float[mean.length][];
    Arrays.setAll(basis, i -> Arrays.copyOfRange(weights, i * width, (i + 1) * width));
    Sketcher sketcher =
        new Sketcher(
            mean, basis, floats(batch, "offsets"), manifest.settings().sketchBits(), rightAngle);
    ByteBuffer bytes = batch.column("matrices").array().buffer();
    byte[] matrices = new byte[bytes.remaining()];
    bytes.get(matrices);
    return new Model(
        manifest.settings(),
        format,
        sketcher,
        new Copies(matrices, ints(batch, "shifts"), ints(batch, "multipliers")));
  }

  private static ByteBuffer list(ArrowOutput arrow, int length, int itemBytes) {
    return arrow.array(1).array(length).buffer(length * itemBytes);
  }

  private static void put(ArrowOutput arrow, float[]... rows) {
    FloatBuffer values = list(arrow, rows.length * rows[0].length, Float.BYTES).asFloatBuffer();
    Arrays.stream(rows).forEach(values::put);
  }

  private static float[] floats(ArrowInput batch, String name) {
    FloatBuffer buffer = batch.column(name).array().buffer().asFloatBuffer();
    float[] values = new float[buffer.remaining()];
    buffer.get(values);
    return values;
  }

  private static int[] ints(ArrowInput batch, String name) {
    IntBuffer buffer = batch.column(name).array().buffer().asIntBuffer();
    int[] values = new int[buffer.remaining()];
    buffer.get(values);
    return values;
  }
}
