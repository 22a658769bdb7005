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
import io.octex.lattice.column.ColumnBlock;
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
      1;2.50;1e-05;-0.0;NaN;-inf               | double [1.0, 2.5, 1.0E-5, -0.0, NaN, -Infinity]
      True;false                               | boolean [true, false]
      true;1                                   | string [true, 1]
      1.2.3;10.0.0.1;555-0100                  | string [1.2.3, 10.0.0.1, 555-0100]
      NA;DE;null;"";;" "                       | string [NA, DE, null, , null,  ]
      2024-02-29                               | date [2024-02-29]
      2024-02-29;2023-02-29                    | string [2024-02-29, 2023-02-29]
      2024-01-01 10:00;2024-01-01T10:00:00.5   | timestamp_ntz [2024-01-01T10:00, 2024-01-01T10:00:00.500]
      2024-01-01 10:00:00+01;2024-01-01 10:00:00.123456789 UTC | timestamp(9) [2024-01-01T09:00:00Z, 2024-01-01T10:00:00.123456789Z]
      2024-01-01 10:00;2024-01-01 10:00Z       | string [2024-01-01 10:00, 2024-01-01 10:00Z]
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
            "vector;c;title\n[1];5;" + value + "\n[1];" + value + ";Emma\n");

    assertRefused(
        () -> openWith(input, "c"), "line 3 has \"" + value + "\" in column 'c'", "c:string");
    assertThat(columns(input, "c:string", "title"))
        .containsExactly("c string [5, " + value + "]", "title string [" + value + ", Emma]");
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
        .containsExactly("stock double [7.0, 1.0]", "weight double [0.125, 1.25]");
    assertThat(columns(commas, "stock")).containsExactly("stock double [1.2]");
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
                "c"))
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
        "line 2 has 'c' as string, but earlier lines have it as double");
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
    writeText(folder.resolve("c=2/a.jsonl"), "{\"vector\": [1]}\n");

    assertThat(columns(folder, "c")).containsExactly("c string [own, 2]");
  }

  @Test
  void aBareMatrixSaysThatItHasNoColumns() throws IOException {
    Path input = writeFlat(folder.resolve("a.fbin"), 1, 1);

    assertRefused(
        () -> openWith(input, "price"), "there is no column 'price'; this format has no columns");
  }
}
