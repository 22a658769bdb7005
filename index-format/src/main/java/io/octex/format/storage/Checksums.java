package io.octex.format.storage;

import java.util.HexFormat;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** CRC-32C, written as eight hexadecimal digits. */
public final class Checksums {
  private Checksums() {}

  public static String of(byte[] bytes) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes);
    return hex(checksum);
  }

  static String hex(Checksum checksum) {
    return HexFormat.of().toHexDigits((int) checksum.getValue());
  }
}
