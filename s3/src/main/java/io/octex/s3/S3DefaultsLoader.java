package io.octex.s3;

import org.apache.hadoop.fs.FilterFileSystem;

/**
 * Installs the {@link S3Defaults} in any program that has this jar. It serves no files: Hadoop
 * constructs every registered file system before it opens its first, and has no other such hook.
 */
public final class S3DefaultsLoader extends FilterFileSystem {
  public S3DefaultsLoader() {
    S3Defaults.install();
  }

  @Override
  public String getScheme() {
    return "octex-s3-defaults";
  }
}
