package io.octex.files.value;

import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.columns;
import static io.octex.files.TestFiles.openWith;
import static io.octex.files.TestFiles.writeFlat;
import static io.octex.files.TestFiles.writeText;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.TestFiles;
import io.octex.files.VectorFiles;
import io.octex.files.column.Columns;
import io.octex.lattice.column.Column;
import io.octex.lattice.column.ColumnBlock;
import io.octex.lattice.column.ColumnType;
import io.octex.lattice.column.Values;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns of CSV, JSON and folders, which state no types. */
class TextColumnsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      1;-2;                                    | int64 [1, -2, null]
      1; 2;NA;"";\\N;NULL                      | int64 [1, 2, null, null, null, null]
      1;007                                    | string [1, 007]
      1;+49;12e3                               | string [1, +49, 12e3]
      1;18446744073709551615                   | decimal(38,0) [1, 18446744073709551615]
      1;2.5;1e-05;-0.0;NaN;-inf                | double [1.0, 2.5, 1.0E-5, -0.0, NaN, -Infinity]
      True;false                               | boolean [true, false]
      19.90;5.00;NA;-0.25                      | decimal(18,2) [19.90, 5.00, null, -0.25]
      3.10;3.11                                | decimal(18,2) [3.10, 3.11]
      1984;Emma;-;Ulysses                      | string [1984, Emma, -, Ulysses]
      1.2.3;10.0.0.1;555-0100                  | string [1.2.3, 10.0.0.1, 555-0100]
      NA;DE;null;"";;" "                       | string [NA, DE, null, , null,  ]
      2024-02-29                               | date [2024-02-29]
      10001;94105;-;02134                      | string [10001, 94105, -, 02134]
      2024-01-01 10:00;2024-01-01T10:00:00.5   | timestamp_ntz [2024-01-01T10:00, 2024-01-01T10:00:00.500]
      2024-01-01 10:00:00+01;2024-01-01 10:00:00.123456789 UTC | timestamp(9) [2024-01-01T09:00:00Z, 2024-01-01T10:00:00.123456789Z]
      [];"['a', ""b""]";"[null]"               | list<string> [[], [a, b], [null]]
      "[1, null]";[]                           | list<int64> [[1, null], []]
      [1];[draft] a title                      | string [[1], [draft] a title]
      """)
  void csvGetsATypeThatLosesNothing(String fields, String expected) throws IOException {
    String lines =
        Stream.of(fields.split(";", -1))
            .map(field -> "\"[1.5,2]\"," + field + "\n")
            .collect(Collectors.joining("", "vector,c\n", ""));

    assertThat(columns(writeText(folder.resolve("a.csv"), lines), "c"))
        .containsExactly("c " + expected);
    assertThat(
            columns(
                writeText(folder.resolve("b.csv"), "\ufeff" + lines.replace("\n", "\r\n")), "C"))
        .containsExactly("C " + expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "19,99",
        "1,219.99",
        "1.219,99",
        "1.219.000",
        "1\u00a0219",
        "1'219.50",
        "1,23,456",
        "\u22125",
        "(5)",
        "5-",
        "$1,219.99",
        "-19,99 €",
        "12%",
        "１２．５",
        "#DIV/0!",
        "01/02/2024",
        "1/2/24",
        "1.2.2024 10:00",
        "2024-01-02 9:30",
        "2 Jan 2024",
        "02-JAN-24",
        "January 2, 2024"
      })
  void formattedNumbersAndDatesAreTextOnlyOnRequestOrAmongOtherText(String value)
      throws IOException {
    Path input =
        writeText(
            folder.resolve("a.csv"),
            "vector;c;title\n[1];5;" + value + "\n[1];" + value + ";Emma\n[1];;Ulysses\n");

    assertRefused(
        () -> openWith(input, "c"), "line 3 has \"" + value + "\" in column 'c'", "c:string");
    assertThat(columns(input, "c:string", "title"))
        .containsExactly(
            "c string [5, " + value + ", null]", "title string [" + value + ", Emma, Ulysses]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      3.1;3.10                           | 3.10              | double
      0.5;9007199254740993               | 9007199254740993  | double
      9;100;-                            | -                 | double
      ?;-;-;9                            | ?                 | double
      9;unknown;unknown                  | unknown           | double
      9;10;11;free;ask                   | free              | double
      2024-02-29;2023-02-29              | 2023-02-29        | date
      2024-01-01 10:00;2024-01-01 10:00Z | 2024-01-01 10:00Z | timestamp_ntz
      """)
  void aFirstBuildAsksForATypeInDoubtAndALaterOneTakesTheLiveOne(
      String fields, String culprit, String likely) throws IOException {
    List<String> texts = List.of(fields.split(";", -1));
    Path whole =
        writeText(folder.resolve("a.csv"), "vector,c\n[1]," + String.join("\n[1],", texts));
    for (int i = 0; i < texts.size(); i++) {
      writeText(folder.resolve("parts/" + i + ".csv"), "vector,c\n[1]," + texts.get(i));
    }

    for (Path input : List.of(whole, folder.resolve("parts"))) {
      assertRefused(
          () -> openWith(input, "c"),
          "has \"" + culprit + "\" in column 'c'",
          OptionName.COLUMNS + " c:string or c:" + likely);
      assertThat(following(input, ColumnType.STRING).asList()).isEqualTo(texts);
      assertThat(following(input, ColumnType.parse(likely)).type()).hasToString(likely);
      assertThat(
              VectorFiles.openQueries(
                      input.toString(),
                      Columns.AUTOMATIC.withValues(List.of("c")),
                      TestFiles.HADOOP)
                  .valueColumns())
          .containsExactly(new Column("c", ColumnType.STRING));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      10001;94105                | string | string [10001, 94105]
      1;2                        | double | double [1.0, 2.0]
      19.90;5.00                 | double | double [19.9, 5.0]
      0.123456789012345678901    | double | double [0.12345678901234568]
      9;-                        | int64  | int64 [9, null]
      NA;                        | date   | date [null, null]
      10001;02134                | int64  | string [10001, 02134]
      1.5;02134                  | double | string [1.5, 02134]
      1;2.5                      | int64  | double [1.0, 2.5]
      """)
  void aLaterBuildKeepsTheLiveTypeUnlessTheValuesClearlyNeedAnother(
      String fields, String live, String expected) throws IOException {
    Path input =
        writeText(folder.resolve("a.csv"), "vector,c\n[1]," + fields.replace(";", "\n[1],"));
    Values values = following(input, ColumnType.parse(live));
    assertThat(values.type() + " " + values.asList()).isEqualTo(expected);
  }

  @Test
  void anUpsertNeverChangesACodeAndMayOmitAFieldOfJson() throws IOException {
    Columns live =
        Columns.AUTOMATIC.withTypedValues(
            List.of(new Column("zip", ColumnType.INT64), new Column("note", ColumnType.STRING)));
    Path json =
        writeText(
            folder.resolve("a.jsonl"),
            "{\"vector\": [1], \"zip\": 60601}\n{\"vector\": [1], \"zip\": \"02134\"}");
    Path csv = writeText(folder.resolve("a.csv"), "vector,zip\n[1],60601");

    TestFiles.Rows rows = TestFiles.read(VectorFiles.open(json.toString(), live, TestFiles.HADOOP));

    assertThat(rows.columns().values("note").asList()).containsOnlyNulls().hasSize(1);
    assertThat(rows.faults())
        .containsExactly(
            "line 2: column 'zip' holds \"02134\", which does not fit int64; to store it, build with "
                + OptionName.COLUMNS
                + " zip:string");
    assertRefused(
        () -> VectorFiles.open(csv.toString(), live, TestFiles.HADOOP), "no column 'note'");
  }

  @Test
  void timesInJsonAreTimesAsInCsv() throws IOException {
    Path input =
        writeText(
            folder.resolve("a.jsonl"),
            """
      {"vector": [1], "at": "2024-03-01T08:00:00+09:00", "day": "2024-02-29", "c": "25/01/2023", "n": "5"}
      {"vector": [1], "at": "2024-02-29T20:00:00-05:00", "day": null, "c": "12/11/2024", "n": "$5"}
      """);

    assertThat(columns(input, "at", "day", "n"))
        .containsExactly(
            "at timestamp [2024-02-29T23:00:00Z, 2024-03-01T01:00:00Z]",
            "day date [2024-02-29, null]",
            "n string [5, $5]");
    assertRefused(() -> openWith(input, "c"), "line 1 has \"25/01/2023\"", "c:string or c:date");
    assertThat(following(input, ColumnType.STRING).asList())
        .containsExactly("25/01/2023", "12/11/2024");
  }

  @Test
  void aSepLineAndAVectorInQuotesAreRefusedByName() throws IOException {
    Path input = writeText(folder.resolve("a.csv"), "sep=,\nid,vector\n1,[1]");
    assertRefused(() -> openWith(input), "remove the first line, sep=");
    Path quoted = writeText(folder.resolve("a.jsonl"), "{\"vector\": [\"1.0\", \"0.5\"]}");
    assertRefused(() -> openWith(quoted), "vector (list of numbers in quotes)");
  }

  /** The column c, as it is read for an index that has it with this type. */
  private static Values following(Path input, ColumnType live) throws IOException {
    Columns columns =
        Columns.AUTOMATIC
            .withValues(List.of("c"))
            .following(IdType.INT64, List.of(new Column("c", live)));
    return TestFiles.read(VectorFiles.open(input.toString(), columns, TestFiles.HADOOP))
        .columns()
        .values("c");
  }

  @Test
  void aPointThatMayGroupThousandsIsAFractionOnlyWithEvidence() throws IOException {
    Path input =
        writeText(folder.resolve("a.csv"), "vector;stock;weight\n[1];7;0.125\n[1];1.000;1.250\n");
    Path commas = writeText(folder.resolve("b.csv"), "vector,stock\n[1],1.200\n");

    assertRefused(
        () -> openWith(input, "stock"), "line 3 has \"1.000\" in column 'stock'", "stock:double");
    assertRefused(() -> openWith(input, "stock:int32"), "line 3", "may group thousands");
    assertThat(columns(input, "stock:double", "weight"))
        .containsExactly("stock double [7.0, 1.0]", "weight decimal(18,3) [0.125, 1.250]");
    assertThat(columns(commas, "stock")).containsExactly("stock decimal(18,3) [1.200]");
  }

  @Test
  void untypedTextCanBeKeptAsStringsWithoutChangingListsOrTypedValues() throws IOException {
    writeText(folder.resolve("shop=12/a.csv"), "vector;zip;code;tags\n[1];90210;1,200;['a']\n");
    writeText(folder.resolve("shop=12/b.jsonl"), "{\"vector\": [1], \"size\": 7}\n");
    List<String> names = List.of("shop", "zip", "code", "tags", "size");
    Columns wanted = Columns.AUTOMATIC.withValues(names).preferringStrings(names);

    ColumnBlock read =
        TestFiles.read(VectorFiles.open(folder.toString(), wanted, TestFiles.HADOOP)).columns();

    assertThat(names.stream().map(name -> read.values(name).get(name.equals("size") ? 1 : 0)))
        .containsExactly("12", "90210", "1,200", List.of("a"), 7L);
  }

  @Test
  void spacesAfterTheDelimiterBelongToAValueUnlessTheHeaderHasThemToo() throws IOException {
    String rows = "[1], acme\r\n[1], \" a, b\"\r\n[1], \r\n[1], \"\"\r\n";
    Path spaced = writeText(folder.resolve("a.csv"), "vector, c\r\n" + rows);
    Path tight = writeText(folder.resolve("b.csv"), "vector,c\n[1], acme\n");

    assertThat(TestFiles.read(openWith(spaced, "c")).columns().values("c").asList())
        .containsExactly("acme", " a, b", null, "");
    assertThat(columns(tight, "c")).containsExactly("c string [ acme]");
  }

  @Test
  void csvTellsAnEmptyStringFromANull() throws IOException {
    Path input =
        writeText(folder.resolve("a.csv"), "c,vector\n\"\",[1]\n,[1]\nnull,[1]\n\"a\nb\",[1]\n");

    assertThat(TestFiles.read(openWith(input, "c")).columns().values("c").asList())
        .containsExactly("", null, "null", "a\nb");
  }

  @Test
  void theLastRowOfTheLastFileCanChangeTheType() throws IOException {
    writeText(folder.resolve("1.csv"), "vector,zip,size\n[1],12345,NA\n");
    writeText(
        folder.resolve("2.csv"), "vector,zip,size\n" + "[1],1,1\n".repeat(200) + "[1],00123,1\n");

    ColumnBlock read = TestFiles.read(openWith(folder, "zip", "size")).columns();

    assertThat(read.values("zip").asList()).startsWith("12345").endsWith("00123");
    assertThat(read.values("size").asList()).startsWith(null, 1L);
  }

  @Test
  void anIntegerIsNeverRoundedToADouble() throws IOException {
    assertThat(
            columns(
                writeText(folder.resolve("a.csv"), "vector,c\n[1],0.5\n[1],9007199254740993\n"),
                "c:double"))
        .containsExactly(
            "c double [0.5]",
            "line 3: column 'c' holds \"9007199254740993\", which does not fit double");
  }

  @Test
  void jsonKeepsItsOwnTypesAndMayLeaveNullsOut() throws IOException {
    Path input =
        writeText(
            folder.resolve("a.jsonl"),
            """
      {"n": 1, "id": 5, "s": "007", "x": 1, "vector": [1], "tags": [], "m": {"k": true}, "q": {"list": [{"element": 1}]}}
      {"id": 6, "vector": [1], "n": null, "s": "2024-01-01", "x": -0.0, "tags": ["a", null], "m": null, "q": null}
      """);

    assertThat(columns(input, "id", "n", "s", "x", "tags", "m.k", "q"))
        .containsExactly(
            "id int64 [5, 6]",
            "n int64 [1, null]",
            "s string [007, 2024-01-01]",
            "x double [1.0, -0.0]",
            "tags list<string> [[], [a, null]]",
            "m.k boolean [true, null]",
            "q list<int64> [[1], null]");
    assertRefused(() -> openWith(input, "m"), "'m' is a struct", "m.k");
    assertRefused(() -> openWith(input, "tag"), "there is no column 'tag'", "tags");
  }

  @Test
  void aJsonFieldMayFirstAppearLate() throws IOException {
    Path input =
        writeText(
            folder.resolve("a.jsonl"),
            "{\"vector\": [1]}\n".repeat(200) + "{\"vector\": [1], \"Late\": 1}\n");

    assertThat(TestFiles.read(openWith(input, "late")).columns().values("late").asList())
        .hasSize(201)
        .endsWith(null, 1L);
  }

  @Test
  void jsonThatMixesTypesIsRefusedUnlessOneIsChosen() throws IOException {
    Path input =
        writeText(
            folder.resolve("a.jsonl"),
            """
      {"vector": [1.5], "c": 1.10, "day": "2024-02-29", "flags": [true]}
      {"vector": [1], "c": "2", "day": null}
      {"vector": [1], "c": "\\ud800", "day": "soon"}
      """);

    assertRefused(
        () -> openWith(input, "c"),
        "line 2 has \"2\" in column 'c', whose other values are double");
    assertRefused(() -> openWith(input, "flags"), "line 1: column 'flags'", "cannot be stored");
    assertThat(columns(input, "c:string"))
        .containsExactly(
            "c string [1.10, 2]", "line 3: column 'c' holds text that is not valid Unicode");
    assertThat(columns(input, "day:date", "c:decimal(3,2)"))
        .containsExactly(
            "day date [2024-02-29, null]",
            "c decimal(3,2) [1.10, 2.00]",
            "line 3: column 'day' holds \"soon\", which does not fit date");
  }

  @Test
  void foldersAreColumnsOfAnyFormat() throws IOException {
    writeFlat(folder.resolve("a%3Ab=1/tenant=007/at=2024-01-01 10%3A00%3A00/a.fbin"), 1, 1);
    writeFlat(
        folder.resolve("a%3Ab=2/tenant=a%2Fb+100%=%C3%A9$/at=__HIVE_DEFAULT_PARTITION__/a.fbin"),
        1,
        1,
        2);
    writeFlat(folder.resolve("a%3Ab=3/a.fbin"), 1, 1);

    assertThat(columns(folder, "a:b", "Tenant", "at"))
        .containsExactly(
            "a:b int64 [1, 2, 2, 3]",
            "Tenant string [007, a/b+100%=é$, a/b+100%=é$, null]",
            "at timestamp_ntz [2024-01-01T10:00, null, null, null]");
    assertThat(columns(folder.resolve("a%3Ab=1"), "a:b", "tenant:int8"))
        .containsExactly("a:b int64 [1]", "tenant int8 [7]");
    assertRefused(() -> openWith(folder, "tenat"), "there is no column 'tenat'", "tenant (folder)");
  }

  @Test
  void aFilesOwnColumnComesBeforeItsFolders() throws IOException {
    writeText(folder.resolve("c=1/a.jsonl"), "{\"vector\": [1], \"c\": \"own\"}\n");
    writeText(folder.resolve("c=b/a.jsonl"), "{\"vector\": [1]}\n");

    assertThat(columns(folder, "c")).containsExactly("c string [own, b]");
  }

  @Test
  void aBareMatrixSaysThatItHasNoColumns() throws IOException {
    Path input = writeFlat(folder.resolve("a.fbin"), 1, 1);

    assertRefused(
        () -> openWith(input, "price"), "there is no column 'price'; this format has no columns");
  }
}
