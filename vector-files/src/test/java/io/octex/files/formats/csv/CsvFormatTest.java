package io.octex.files.formats.csv;

import static io.octex.files.TestFiles.assertRefused;
import static io.octex.files.TestFiles.open;
import static io.octex.files.TestFiles.read;
import static io.octex.files.TestFiles.writeText;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.octex.files.TestFiles;
import io.octex.files.VectorInput;
import io.octex.lattice.data.IdType;
import io.octex.lattice.data.OptionName;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvFormatTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id,v\n7,'[1,2.5]'\n9,'[-3e0,4]'\n",
        "\ufeffID;V\r\n7;[1,2.5]\r\n9;[-3e0, 4]",
        "v\tid\r[1,2.5]\t7\r[-3,4]\t9\r",
        "v;id\r\n[1,2.5];7\n[-3,4];9\n",
        "'id', 'v'\n7, '[1,2.5]'\n9, '[-3,4]'\n",
        "'id','v'\n'7','[1,2.5]'\r\n\r\n,\n'9.0','[-3,4]',\n\n",
        "\nnote,id,v\n#1,7,'[1,2.5]'\n'a ''b'',\nc',9,'[-3,\n4]'\n",
        ",id,v,note\n5,7,'[1,2.5]',a 5' disk\n8,9,'[-3,4]',\n"
      })
  void readsATableHoweverItWasSaved(String table) throws IOException {
    VectorInput input = open(write(table));
    assertThat(input.idType()).isEqualTo(IdType.INT64);
    assertThat(read(input).ids()).containsExactly("7", "9");
    assertThat(read(input).values()).containsExactly(1, 2.5f, -3, 4);
  }

  @Test
  void readsACompressedLoneColumn() throws IOException {
    Path file = folder.resolve("base.TSV.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write("v\n[1,2]\n\"[3,4]\"\n".getBytes(UTF_8));
    }
    assertThat(read(file).values()).containsExactly(1, 2, 3, 4);
    assertThat(read(file).ids()).containsExactly("0", "1");
  }

  @ParameterizedTest
  @CsvSource({
    "1 007, STRING",
    "1 NA doc-1, STRING",
    "1 12e3, STRING",
    "2401.12345 2401.1234, STRING",
    "1 18446744073709551616, STRING",
    "1 18446744073709551615, UINT64",
    "-1 9007199254740993, INT64"
  })
  void givesIdsBackAsWritten(String ids, IdType type) throws IOException {
    // The header alone ends without a return, as where files of two systems were joined.
    VectorInput input = open(write("v,id\n[1]," + ids.replace(" ", "\r\n[1],") + "\r\n"));
    assertThat(input.idType()).isEqualTo(type);
    assertThat(read(input).ids()).containsExactly(ids.split(" ", -1));
  }

  @Test
  void reportsBadRowsByIdOrLine() throws IOException {
    TestFiles.Rows rows =
        read(
            write(
                """
                id;v
                1;'[1,
                2]'

                ;[1,2]
                NULL;[1,2]
                1.23E+11;[1,2]
                4.5;[1,2]
                5;
                6;[1 2]
                7;[1,2];x
                8
                id;v
                9;[3,4]
                """));
    assertThat(rows.ids()).containsExactly("1", "9");
    assertThat(rows.faults())
        .containsExactly(
            "line 5: the id is null",
            "line 6: the id is NULL, which is not an exact integer",
            "line 7: the id is 1.23E+11, which is not an exact integer",
            "line 8: the id is 4.5, which is not an exact integer",
            "id 5: the vector is null",
            "id 6: the vector is the text \"[1 2]\", not a list such as [1,2,3]",
            "line 11: the line has 3 fields, but the header has 2",
            "line 12: the line has 1 fields, but the header has 2",
            "line 13: the vector is the text \"v\", not a list such as [1,2,3]");
  }

  @Test
  void dropsAnUnnamedIndexOnlyIfItCountsTheRows() throws IOException {
    assertThat(open(write(",v\n0,[1]\n1,[2]\n")).positional()).isTrue();
    Path file = write(",v\n0,[1]\n2,[2]\n");
    assertRefused(() -> open(file), "could be in Unnamed: 0", OptionName.ID_COLUMN.toString());
    assertThat(read(open(file, "Unnamed: 0", null)).ids()).containsExactly("0", "2");
  }

  @Test
  void refusesWhatIsNoWholeTable() throws IOException {
    assertRefused(() -> open(write("")), "no rows");
    assertRefused(() -> open(write("id,v\n")), "no rows");
    assertRefused(() -> open(write("0,'[1,2]'\n1,'[3,4]'\n")), "line of column names");
    assertRefused(() -> open(write("Export;\nid;v\n7;[1]\n")), "line 2 looks like the header");
    assertRefused(() -> open(write("id,v\n0,[1,2]\n")), "line 2", "needs quotes");
    assertRefused(() -> open(write("id,v\n0,'[1,2]'\n1,'[3,")), "cut off", "line 3");
    assertRefused(() -> open(write("id;v\n0;[1,2]\n1;[3,")), "cut off");
    assertRefused(() -> open(write("v;note\n[1];'a\n[2];b\n")), "never closed", "line 2");
    assertRefused(() -> open(write("v;note\n[1];'a'b'c\n[2];b\n")), "line 2", "quote");
    Path latin = Files.writeString(folder.resolve("a.csv"), "id,v\né,[1]\n", ISO_8859_1);
    assertRefused(() -> open(latin), "a.csv", "not UTF-8");
  }

  private Path write(String singleQuoted) throws IOException {
    return writeText(folder.resolve("base.csv"), singleQuoted.replace('\'', '"'));
  }
}
