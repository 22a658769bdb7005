package io.octex.cli;

import static io.octex.cli.Run.octex;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.cli.output.Printout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import org.junit.jupiter.api.Test;

/** Text beyond ASCII where the locale is ASCII, as it is under cron and in bare containers. */
class LocaleTest {
  @Test
  void jsonKeepsEveryCharacter() throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Printout().field("label", "modèle 書").print(new PrintWriter(out, true, US_ASCII), true);

    assertThat(new ObjectMapper().readTree(out.toByteArray()).get("label").asText())
        .isEqualTo("modèle 書");
  }

  @Test
  void anArgumentThatJavaCouldNotDecodeIsRefused() {
    String label = new String("modèle".getBytes(UTF_8), US_ASCII);

    octex("build", "--index", "unused", "--label", label).failed(2, "LC_ALL=C.UTF-8");
  }
}
