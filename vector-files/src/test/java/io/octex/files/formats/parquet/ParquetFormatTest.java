package io.octex.files.formats.parquet;

import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeParquet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.files.Split;
import io.octex.files.TestFiles;
import io.octex.files.VectorFiles;
import io.octex.files.VectorInput;
import io.octex.files.column.Columns;
import io.octex.files.ids.IdFiles;
import io.octex.files.row.BadRow;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.Ids;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetFormatTest {
  private static final String LIST =
      "optional group v (LIST) { repeated group list { optional float element; } }";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        LIST,
        "required group v (LIST) { repeated group bag { required float item; } }",
        "optional group v (LIST) { repeated float array; }",
        "required group v (LIST) { repeated float array; }",
        "repeated float v;"
      })
  void readsEveryListLayout(String field) throws IOException {
    Path file =
        writeParquet(
            file(),
            field,
            3,
            (row, i) -> addVector(row, i == 1 ? new Float[0] : new Float[] {i + 1f, -1f}));

    TestFiles.Rows rows = read(file);
    assertThat(rows.values()).containsExactly(1, -1, 3, -1);
    assertThat(rows.ids()).containsExactly("0", "2");
    assertThat(rows.badRows())
        .containsExactly(new BadRow(file.toString(), "row 1", "the vector has length 0, not 2"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "double v | 0.1 | 0.1",
        "int32 v (DECIMAL(5,2)) | -125 | -1.25",
        "fixed_len_byte_array(9) v (DECIMAL(20,1)) | 00000000000000000f | 1.5",
        "float v | NaN | NaN",
        "int32 v (INTEGER(8,true)) | -128 | -128",
        "int32 v (INTEGER(8,false)) | 255 | 255",
        "int32 v (INTEGER(32,false)) | -1 | 4294967295",
        "int64 v | -5000000000 | -5000000000",
        "int64 v (INTEGER(64,false)) | -1 | 18446744073709551615",
        "fixed_len_byte_array(2) v (FLOAT16) | 00c1 | -2.5",
        "fixed_len_byte_array(2) v (FLOAT16) | ff7b | 65504",
        "fixed_len_byte_array(2) v (FLOAT16) | 0100 | 0x1p-24",
        "fixed_len_byte_array(2) v (FLOAT16) | 00fc | -Infinity",
        "fixed_len_byte_array(2) v (FLOAT16) | 007e | NaN"
      })
  void convertsEveryElementType(String field, String stored, String expected) throws IOException {
    writeParquet(file(), "repeated " + field + ";", 1, (row, i) -> addParsed(row, "v", stored));
    assertThat(read(file()).values()).containsExactly(Float.parseFloat(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int32 id | -7 | INT64 | -7",
        "int32 id (INTEGER(32,false)) | -1 | INT64 | 4294967295",
        "int64 id | -9223372036854775808 | INT64 | -9223372036854775808",
        "int64 id (INTEGER(64,false)) | -1 | UINT64 | 18446744073709551615",
        "fixed_len_byte_array(9) id (DECIMAL(20,0)) | 00ffffffffffffffff | UINT64 | 18446744073709551615",
        "fixed_len_byte_array(16) id (UUID) | f0112233445566778899aabbccddeeff | STRING | f0112233-4455-6677-8899-aabbccddeeff",
        "binary id (STRING) | naïve 書 | STRING | naïve 書"
      })
  void keepsIdsExactly(String field, String stored, IdType type, String expected)
      throws IOException {
    writeParquet(
        file(),
        "required " + field + "; repeated float v;",
        1,
        (row, i) -> addParsed(row.append("v", 1f), "id", stored));

    assertThat(open(file()).idType()).isEqualTo(type);
    assertThat(open(file()).positional()).isFalse();
    assertThat(read(file()).ids()).containsExactly(expected);
  }

  @Test
  void reportsBadRowsAndKeepsTheOthersAligned() throws IOException {
    String[] ids = {"short", "a", "none", "hole", null, "é".repeat(513), "long", "b"};
    Float[][] vectors = {
      {9f}, {1f, 2f}, null, {9f, null}, {9f, 9f}, {9f, 9f}, {9f, 9f, 9f}, {3f, 4f}
    };
    writeParquet(
        file(),
        "optional binary id (STRING);" + LIST,
        ids.length,
        (row, i) -> {
          if (ids[i] != null) {
            row.add("id", ids[i]);
          }
          if (vectors[i] != null) {
            addVector(row, vectors[i]);
          }
        });

    TestFiles.Rows rows = read(file());
    assertThat(rows.ids()).containsExactly("a", "b");
    assertThat(rows.values()).containsExactly(1, 2, 3, 4);
    assertThat(rows.faults())
        .containsExactly(
            "id short: the vector has length 1, not 2",
            "id none: the vector is null",
            "id hole: the vector holds null at position 1",
            "row 4: the id is null",
            "row 5: the id has 1026 bytes; the limit is 1024",
            "id long: the vector has length 3, not 2");
  }

  @Test
  void reportsWhatFloat32AndUtf8CannotHold() throws IOException {
    double[][] vectors = {{1, -1e300}, {1e-60, 0}, {1e-60, 1}, {1, 1}};
    writeParquet(
        file(),
        "required binary id (STRING); repeated double v;",
        4,
        (row, i) ->
            row.append(
                    "id",
                    Binary.fromConstantByteArray(new byte[] {(byte) (i < 3 ? 'a' + i : 0xff)}))
                .append("v", vectors[i][0])
                .append("v", vectors[i][1]));

    assertThat(read(file()).values()).containsExactly(0, 1);
    assertThat(read(file()).faults())
        .containsExactly(
            "id a: the vector holds -1.0E300, which is too large for float32",
            "id b: the vector's largest value, 1.0E-60, is too small for float32",
            "row 3: the id is not valid UTF-8");
  }

  @Test
  void readsDenseAndSparseMlVectors() throws IOException {
    String struct =
        """
        optional group features {
          required int32 type (INTEGER(8,true));
          optional int32 size;
          optional group indices (LIST) { repeated group list { required int32 element; } }
          optional group values (LIST) { repeated group list { required double element; } }
        }
        """;
    int[][] indices = {null, {1, 3}, {}, {0, 1, 2, 3}, {4}, {2, 2}};
    writeParquet(
        file(),
        struct,
        indices.length + 1,
        (row, i) -> {
          if (i == indices.length) {
            return;
          }
          Group vector = row.addGroup("features").append("type", i == 0 ? 1 : 0);
          if (i > 0) {
            Group list = vector.append("size", 4).addGroup("indices");
            Arrays.stream(indices[i]).forEach(index -> list.addGroup(0).add(0, index));
          }
          Group values = vector.addGroup("values");
          for (int j = 0; j < (i == 0 ? 4 : indices[i].length); j++) {
            values.addGroup(0).add(0, j + 1.0);
          }
        });

    TestFiles.Rows rows = read(file());
    assertThat(rows.values()).containsExactly(1, 2, 3, 4, 0, 1, 0, 2, 0, 0, 0, 0, 1, 2, 3, 4);
    assertThat(rows.faults())
        .containsExactly(
            "row 4: the sparse vector's indices do not rise from 0 to below its size",
            "row 5: the sparse vector's indices do not rise from 0 to below its size",
            "row 6: the vector is null");
  }

  @Test
  void takesTheDimensionFromAnotherFileWhenOneHasOnlyNulls() throws IOException {
    writeParquet(file(), LIST, 2, (row, i) -> {});
    assertRefused(() -> open(folder), "every vector is null");

    writeParquet(folder.resolve("more.parquet"), LIST, 1, (row, i) -> addVector(row, 1f, 2f));
    assertThat(read(folder).ids()).containsExactly("2");
    assertThat(read(folder).badRows()).hasSize(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4", "LZ4_RAW"})
  void readsManyPagesAndRowGroups(CompressionCodecName codec) throws IOException {
    for (WriterVersion version : WriterVersion.values()) {
      Path file =
          writeParquet(
              folder.resolve(version + ".parquet"),
              "required binary id (STRING);" + LIST,
              3000,
              (row, i) -> addVector(row.append("id", "key" + i), (float) i, 0.5f),
              builder ->
                  builder
                      .withCompressionCodec(codec)
                      .withWriterVersion(version)
                      .withPageRowCountLimit(100)
                      .withRowGroupSize(8000L));

      TestFiles.Rows rows = read(file);
      assertThat(rows.ids()).hasSize(3000);
      for (int i = 0; i < 3000; i++) {
        assertThat(rows.ids().get(i)).isEqualTo("key" + i);
        assertThat(Arrays.copyOfRange(rows.values(), 2 * i, 2 * i + 2))
            .containsExactly((float) i, 0.5f);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"float", "double", "int32"})
  void readsLongVectorsThatOutgrowTheirDictionary(String type) throws IOException {
    int dimension = 2500;
    IntUnaryOperator value = at -> at < 10 * dimension ? at % 7 : at;
    for (WriterVersion version : WriterVersion.values()) {
      Path file =
          writeParquet(
              folder.resolve(version + ".parquet"),
              "repeated " + type + " v;",
              24,
              (row, i) ->
                  IntStream.range(i * dimension, (i + 1) * dimension)
                      .forEach(at -> addParsed(row, "v", "" + value.applyAsInt(at))),
              builder ->
                  builder
                      .withWriterVersion(version)
                      .withPageRowCountLimit(2)
                      .withDictionaryPageSize(1000));

      float[] expected = new float[24 * dimension];
      IntStream.range(0, expected.length).forEach(at -> expected[at] = value.applyAsInt(at));
      assertThat(read(file).values()).isEqualTo(expected);
    }
  }

  @Test
  void positionsRunOnAcrossSplits() throws IOException {
    writeParquet(
        file(),
        "repeated double v;",
        5000,
        (row, i) -> {
          for (int j = 0; j < 1000; j++) {
            row.add("v", (double) i);
          }
        },
        builder -> builder.withDictionaryEncoding(false).withRowGroupSize(2L << 20));

    TestFiles.assertNumbered(open(file()), 5000);
  }

  @Test
  void passesOverColumnsThatOnlyLookUsable() throws IOException {
    String others =
        """
        optional int32 day_id (DATE);
        optional group tags (LIST) { repeated binary array (STRING); }
        optional group matrix (LIST) { repeated group array (LIST) { repeated float array; } }
        """;
    writeParquet(file(), others + LIST, 1, (row, i) -> addVector(row, 7f));
    assertThat(open(file()).positional()).isTrue();
    assertThat(read(file()).values()).containsExactly(7);
  }

  @Test
  void refusesNoRowsAndTooManyDimensions() throws IOException {
    Path empty = writeParquet(folder.resolve("empty.parquet"), LIST, 0, (row, i) -> {});
    assertRefused(() -> open(empty), "empty.parquet", "no rows");
    writeParquet(file(), LIST, 1, (row, i) -> addVector(row, new Float[4097]));
    assertRefused(() -> open(file()), "base.parquet", "4097", "4096");
  }

  @Test
  void refusesCutAndChangedFiles() throws IOException {
    writeParquet(file(), LIST, 50, (row, i) -> addVector(row, (float) i, 0.5f + i));
    VectorInput opened = open(file());
    byte[] whole = Files.readAllBytes(file());
    for (int length = 0; length < whole.length; length += 7) {
      Files.write(file(), Arrays.copyOf(whole, length));
      assertRefused(() -> open(file()), "base.parquet", "cut off");
    }
    Files.write(file(), Arrays.copyOf(whole, 200));
    assertRefused(() -> read(opened), "base.parquet", "cut off");

    whole[200] ^= 1;
    Files.write(file(), whole);
    assertRefused(() -> read(opened), "base.parquet", "checksum");
  }

  @Test
  void doesNotBlameTheFileWhenStorageFails() throws IOException {
    writeParquet(file(), LIST, 1, (row, i) -> addVector(row, 1f));
    Configuration failing = new Configuration();
    failing.setClass("fs.file.impl", FailingFileSystem.class, FileSystem.class);
    failing.setBoolean("fs.file.impl.disable.cache", true);

    assertThatThrownBy(() -> VectorFiles.open(file().toString(), Columns.AUTOMATIC, failing))
        .isInstanceOf(IOException.class)
        .hasMessage("disk failed");
    try (Split.Reader reader = open(file()).splits().get(0).open(failing)) {
      assertThatThrownBy(reader::next).isInstanceOf(IOException.class).hasMessage("disk failed");
    }
  }

  @Test
  void passesOverPagesWithoutValues() throws IOException {
    writePages(
        "required int64 id;",
        2,
        new Page(0, ""),
        new Page(1, "0700000000000000"),
        new Page(0, ""),
        new Page(1, "0900000000000000"));

    Ids ids = IdFiles.read(file().toString(), IdType.INT64, TestFiles.HADOOP);
    assertThat(IntStream.range(0, ids.size()).mapToObj(ids::text)).containsExactly("7", "9");
  }

  @Test
  void readsAVectorThatGoesOnInTheNextPage() throws IOException {
    // Each page has its repetition levels, its definition levels and its values.
    writePages(
        "repeated int32 v;",
        2,
        new Page(2, "02000000 0302  02000000 0401  01000000 02000000"),
        new Page(2, "02000000 0301  02000000 0401  03000000 04000000"),
        new Page(2, "02000000 0401  02000000 0401  05000000 06000000"));

    assertThat(open(file()).dimension()).isEqualTo(3);
    assertThat(read(file()).values()).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @Test
  void findsANullAtEveryPositionOfALongVector() throws IOException {
    int dimension = 40;
    writeParquet(
        file(),
        LIST,
        2 * dimension,
        (row, i) ->
            addVector(
                row,
                IntStream.range(0, dimension)
                    .mapToObj(at -> i == 2 * at ? null : (Float) (float) (i * dimension + at))
                    .toArray(Float[]::new)));

    TestFiles.Rows rows = read(file());
    assertThat(rows.faults()).hasSize(dimension);
    for (int at = 0; at < dimension; at++) {
      assertThat(rows.faults().get(at))
          .isEqualTo("row " + 2 * at + ": the vector holds null at position " + at);
      for (int j = 0; j < dimension; j++) {
        assertThat(rows.values()[at * dimension + j]).isEqualTo((2f * at + 1) * dimension + j);
      }
    }
  }

  @Test
  void readsIdsThatOutgrowTheirDictionary() throws IOException {
    for (WriterVersion version : WriterVersion.values()) {
      Path file =
          writeParquet(
              folder.resolve(version + ".parquet"),
              "required binary id (STRING); repeated float v;",
              2000,
              (row, i) -> row.append("id", i < 500 ? "same" : "key" + i).append("v", 1f),
              builder ->
                  builder
                      .withWriterVersion(version)
                      .withPageRowCountLimit(100)
                      .withDictionaryPageSize(4000));

      assertThat(read(file).ids())
          .isEqualTo(IntStream.range(0, 2000).mapToObj(i -> i < 500 ? "same" : "key" + i).toList());
    }
  }

  /** Its files can be opened, but not read. */
  static final class FailingFileSystem extends RawLocalFileSystem {
    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path path, int bufferSize)
        throws IOException {
      return new FSDataInputStream(super.open(path, bufferSize)) {
        @Override
        public int read(long position, byte[] bytes, int offset, int length) throws IOException {
          throw new IOException("disk failed");
        }
      };
    }
  }

  private Path file() {
    return folder.resolve("base.parquet");
  }

  private record Page(int entries, String hex) {}

  /** Writes a file of one column, from the bytes of its pages. */
  private void writePages(String field, int rows, Page... pages) throws IOException {
    MessageType schema = MessageTypeParser.parseMessageType("message m { " + field + " }");
    ColumnDescriptor column = schema.getColumns().get(0);
    try (ParquetFileWriter writer =
        new ParquetFileWriter(
            new LocalOutputFile(file()),
            schema,
            ParquetFileWriter.Mode.CREATE,
            1 << 20,
            0,
            64,
            64,
            true)) {
      writer.start();
      writer.startBlock(rows);
      writer.startColumn(
          column,
          Arrays.stream(pages).mapToInt(Page::entries).sum(),
          CompressionCodecName.UNCOMPRESSED);
      for (Page page : pages) {
        byte[] bytes = HexFormat.of().parseHex(page.hex().replace(" ", ""));
        writer.writeDataPage(
            page.entries(),
            bytes.length,
            BytesInput.from(bytes),
            Statistics.createStats(column.getPrimitiveType()),
            page.entries(),
            Encoding.RLE,
            Encoding.RLE,
            Encoding.PLAIN);
      }
      writer.endColumn();
      writer.endBlock();
      writer.end(Map.of());
    }
  }

  private static void addVector(Group row, Float... values) {
    Group list = row.getType().getType("v").isPrimitive() ? row : row.addGroup("v");
    for (Float value : values) {
      Group holder = list.getType().getType(0).isPrimitive() ? list : list.addGroup(0);
      if (value != null) {
        holder.add(0, value.floatValue());
      }
    }
  }

  /** A float16 is given as its two bytes in hexadecimal, low byte first. */
  private static void addParsed(Group row, String field, String text) {
    switch (row.getType().getType(field).asPrimitiveType().getPrimitiveTypeName()) {
      case FLOAT -> row.add(field, Float.parseFloat(text));
      case DOUBLE -> row.add(field, Double.parseDouble(text));
      case INT32 -> row.add(field, Integer.parseInt(text));
      case INT64 -> row.add(field, Long.parseLong(text));
      case BINARY -> row.add(field, text);
      default -> row.add(field, Binary.fromConstantByteArray(HexFormat.of().parseHex(text)));
    }
  }
}
