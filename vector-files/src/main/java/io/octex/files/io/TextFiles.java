package io.octex.files.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.io.input.BOMInputStream;

/** Opens text files, which are in UTF-8 and may be compressed. */
public final class TextFiles {
  public static final int BUFFER_BYTES = 1 << 16;

  /** The endings of compressed files, with the library's name for each. */
  private static final Map<String, String> COMPRESSIONS =
      Map.of(
          ".gz",
          CompressorStreamFactory.GZIP,
          ".bz2",
          CompressorStreamFactory.BZIP2,
          ".zst",
          CompressorStreamFactory.ZSTANDARD);

  private TextFiles() {}

  /** The plain extensions, each followed by its compressed forms. */
  public static List<String> extensions(List<String> plain) {
    return plain.stream()
        .flatMap(
            name -> Stream.concat(Stream.of(""), COMPRESSIONS.keySet().stream()).map(name::concat))
        .toList();
  }

  public static Optional<String> compression(Location file) {
    return COMPRESSIONS.keySet().stream()
        .filter(file::hasExtension)
        .findFirst()
        .map(COMPRESSIONS::get);
  }

  /** The unpacked bytes from an offset, which in a compressed file must be 0. */
  public static InputStream bytesFrom(OpenFile file, long offset) throws IOException {
    InputStream bytes = new BufferedInputStream(file.bytes().position(offset), BUFFER_BYTES);
    Optional<String> compression = compression(file.location());
    try {
      return compression.isEmpty()
          ? bytes
          : file.own(
              new CompressorStreamFactory(true)
                  .createCompressorInputStream(compression.get(), bytes));
    } catch (CompressorException e) {
      throw new IOException("it is not compressed as its name says", e);
    }
  }

  /** All the unpacked bytes, without a byte order mark. */
  public static InputStream bytes(OpenFile file) throws IOException {
    return BOMInputStream.builder().setInputStream(bytesFrom(file, 0)).get();
  }

  /** Unlike a reader for the charset itself, this one fails on bytes that are not UTF-8. */
  public static Reader decode(InputStream bytes) {
    return new InputStreamReader(bytes, UTF_8.newDecoder());
  }
}
