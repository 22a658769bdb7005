package io.octex.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.octex.format.IndexException;
import io.octex.format.Manifest;
import io.octex.format.StoredFile;
import io.octex.format.storage.Checksums;
import io.octex.format.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Writes and reads the JSON files of an index. The first line of each holds the checksum of the
 * rest.
 */
public final class JsonFiles {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();
  private static final ObjectWriter WRITER =
      MAPPER.writer(new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("  ", "\n")));

  private static final int CHECKSUM_LINE_BYTES = checksumLine(new byte[0]).length;

  private JsonFiles() {}

  public static StoredFile write(Storage storage, String path, Object value) throws IOException {
    byte[] rest =
        (WRITER.writeValueAsString(value).substring("{\n".length()) + "\n").getBytes(UTF_8);
    return storage.write(
        path,
        ByteBuffer.allocate(CHECKSUM_LINE_BYTES + rest.length)
            .put(checksumLine(rest))
            .put(rest)
            .array());
  }

  /** Reads a record that has a component for each field. */
  public static <T> T read(String file, byte[] json, Class<T> type) throws IOException {
    return parse(file, json, root -> MAPPER.convertValue(root, type));
  }

  /**
   * Checks a file and parses it. An {@link IllegalArgumentException} from the parser is reported as
   * corruption.
   */
  public static <T> T parse(String file, byte[] json, Function<JsonNode, T> parser)
      throws IOException {
    int split = Math.min(CHECKSUM_LINE_BYTES, json.length);
    byte[] rest = Arrays.copyOfRange(json, split, json.length);
    if (!Arrays.equals(checksumLine(rest), Arrays.copyOf(json, split))) {
      throw new IndexException.Corrupt(file, "it does not match the checksum in its first line");
    }
    try {
      JsonNode root = MAPPER.readTree(json);
      int format = root.path("format").asInt();
      if (format > Manifest.FORMAT) {
        throw new IndexException.TooNew(file, format);
      }
      return parser.apply(root);
    } catch (JacksonException e) {
      throw new IndexException.Corrupt(file, e.getOriginalMessage());
    } catch (IllegalArgumentException e) {
      throw new IndexException.Corrupt(
          file, String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** Parses each item of an array that must be there. */
  public static <T> List<T> list(JsonNode parent, String name, Function<JsonNode, T> parser) {
    List<T> items = new ArrayList<>();
    parent.required(name).forEach(item -> items.add(parser.apply(item)));
    return List.copyOf(items);
  }

  private static byte[] checksumLine(byte[] rest) {
    return ("{ \"crc32c\" : \"" + Checksums.of(rest) + "\",\n").getBytes(UTF_8);
  }
}
