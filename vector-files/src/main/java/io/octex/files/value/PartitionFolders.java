package io.octex.files.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.octex.files.io.Location;
import io.octex.lattice.column.Literal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The columns that the folders above a file give all its rows, by names such as tenant=acme. */
public final class PartitionFolders {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  private final Location file;

  /** Each name's text, as the innermost folder has it. */
  private final Map<String, String> escaped = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  public PartitionFolders(Location file) {
    this.file = file;
    for (Path folder = file.path().getParent(); folder != null; folder = folder.getParent()) {
      String[] halves = folder.getName().split("=", 2);
      if (halves.length == 2 && !halves[0].isEmpty()) {
        escaped.putIfAbsent(unescape(halves[0]), halves[1]);
      }
    }
  }

  public Set<String> names() {
    return escaped.keySet();
  }

  /** Only for one of the {@link #names}, in any letter case. */
  public @Nullable Literal value(String name) {
    String text = Objects.requireNonNull(escaped.get(name));
    return text.equals(NULL) ? null : new Literal(unescape(text));
  }

  /**
   * Hive and Spark escape some ASCII characters, and Arrow all bytes of UTF-8. None writes a space
   * as a plus.
   */
  private String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(
            run -> {
              try {
                byte[] bytes = HexFormat.of().withPrefix("%").parseHex(run.group());
                return Matcher.quoteReplacement(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
              } catch (CharacterCodingException e) {
                throw file.invalid(
                    "the escapes in the folder name '" + text + "' are not UTF-8", e);
              }
            });
  }
}
