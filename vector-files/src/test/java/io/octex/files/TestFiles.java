package io.octex.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.files.column.Columns;
import io.octex.files.row.BadRow;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.data.InvalidInputException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Writes small inputs and reads them back whole. */
public final class TestFiles {
  public static final Configuration HADOOP = new Configuration();

  private TestFiles() {}

  /** Everything that an input holds. */
  public record Rows(
      List<String> ids, float[] values, ColumnBlock columns, List<BadRow> badRows, int blocks) {
    public List<String> faults() {
      return badRows.stream().map(bad -> bad.row() + ": " + bad.cause()).toList();
    }
  }

  /** A file that only pyarrow, DuckDB or h5py can write, made by the script beside it. */
  public static Path fixture(String name) {
    return Path.of("src/test/fixtures", name).toAbsolutePath();
  }

  public static Path writeText(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** {@code header} is the dictionary's contents. */
  public static Path writeNpy(Path file, int version, String header, ByteBuffer values)
      throws IOException {
    byte[] text = ("{" + header + ", }  \n").getBytes(UTF_8);
    ByteBuffer bytes =
        ByteBuffer.allocate((version == 1 ? 10 : 12) + text.length + values.capacity())
            .order(ByteOrder.LITTLE_ENDIAN);
    bytes.put((byte) 0x93).put("NUMPY".getBytes(UTF_8)).putShort((short) version);
    (version == 1 ? bytes.putShort((short) text.length) : bytes.putInt(text.length))
        .put(text)
        .put(values.clear());
    return Files.write(file, bytes.array());
  }

  public static Path writeIntegers(Path file, int... cells) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(4 * cells.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(cells);
    return Files.write(file, bytes.array());
  }

  public static VectorInput open(Path location) throws IOException {
    return VectorFiles.open(location.toString(), Columns.AUTOMATIC, HADOOP);
  }

  public static VectorInput open(Path location, String id, String vector) throws IOException {
    return VectorFiles.open(location.toString(), new Columns(id, vector), HADOOP);
  }

  public static Rows read(Path location) throws IOException {
    return read(open(location));
  }

  public static Rows read(VectorInput input) throws IOException {
    List<RowBlock> blocks = new ArrayList<>();
    for (Split split : input.splits()) {
      try (Split.Reader reader = asSentToTask(split).open(HADOOP)) {
        for (var block = reader.next(); block.isPresent(); block = reader.next()) {
          blocks.add(block.get());
        }
      }
    }
    List<String> ids = new ArrayList<>();
    ColumnBlock columns = new ColumnBlock(input.valueColumns());
    List<BadRow> badRows = new ArrayList<>();
    float[] values = new float[blocks.stream().mapToInt(RowBlock::rows).sum() * input.dimension()];
    for (RowBlock block : blocks) {
      assertThat(block.values()).hasSize(block.rows() * input.dimension());
      assertThat(block.ids().type()).isEqualTo(input.idType());
      System.arraycopy(
          block.values(), 0, values, ids.size() * input.dimension(), block.values().length);
      IntStream.range(0, block.rows()).mapToObj(block.ids()::text).forEach(ids::add);
      badRows.addAll(block.badRows());
      columns.addAll(block.columns());
    }
    return new Rows(ids, values, columns, badRows, blocks.size());
  }

  public static VectorInput openWith(Path location, String... columns) throws IOException {
    return VectorFiles.open(
        location.toString(), Columns.AUTOMATIC.withValues(List.of(columns)), HADOOP);
  }

  /** Each column as its name, type and values, and then each bad row. */
  public static List<String> columns(Path location, String... names) throws IOException {
    VectorInput input = openWith(location, names);
    Rows rows = read(input);
    return Stream.concat(
            input.valueColumns().stream()
                .map(column -> column + " " + rows.columns().values(column.name()).asList()),
            rows.faults().stream())
        .toList();
  }

  /** The input has two splits, and each row's id and all its values are its position. */
  public static void assertNumbered(VectorInput input, int count) throws IOException {
    Rows rows = read(input);
    float[] expected = new float[count * input.dimension()];
    for (int row = 0; row < count; row++) {
      Arrays.fill(expected, row * input.dimension(), (row + 1) * input.dimension(), (float) row);
    }
    assertThat(input.splits()).hasSize(2);
    assertThat(rows.ids())
        .isEqualTo(IntStream.range(0, count).mapToObj(Integer::toString).toList());
    assertThat(Arrays.mismatch(rows.values(), expected)).isEqualTo(-1);
  }

  public static void assertRefused(ThrowingCallable action, String... words) {
    assertThatThrownBy(action)
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(words)
        .hasMessageNotContaining("\n");
  }

  public static Path writeFlat(Path file, int dimension, float... values) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(8 + 4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.putInt(values.length / dimension).putInt(dimension).asFloatBuffer().put(values);
    Files.createDirectories(file.getParent());
    return Files.write(file, bytes.array());
  }

  public static Path writeParquet(
      Path file, String fields, int rows, BiConsumer<Group, Integer> fill) throws IOException {
    return writeParquet(file, fields, rows, fill, builder -> {});
  }

  public static Path writeParquet(
      Path file,
      String fields,
      int rows,
      BiConsumer<Group, Integer> fill,
      Consumer<ExampleParquetWriter.Builder> settings)
      throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message test {" + fields + "}");
    Files.createDirectories(file.getParent());
    var builder =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new Configuration(HADOOP))
            .withType(schema);
    settings.accept(builder);
    try (ParquetWriter<Group> writer = builder.build()) {
      for (int i = 0; i < rows; i++) {
        Group row = new SimpleGroup(schema);
        fill.accept(row, i);
        writer.write(row);
      }
    }
    return file;
  }

  private static Split asSentToTask(Split split) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(split);
    }
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return (Split) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
