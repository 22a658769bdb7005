package io.octex.s3;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;

/** Changes two of S3A's defaults for this process. A setting that the user made always stays. */
public final class S3Defaults {
  private S3Defaults() {}

  /**
   * Hadoop calls this through {@link S3DefaultsLoader} when it first looks for a file system. Under
   * spark-submit that is before the job's jar is on the class path, so the job calls it too.
   */
  public static void install() {
    offer("fs.s3a.input.stream.type", "plain-stream.xml");
    // EKS sets both for a service account with a role. Hadoop's own chain does not look at them.
    if (System.getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != null
        && System.getenv("AWS_ROLE_ARN") != null) {
      offer("fs.s3a.aws.credentials.provider", "service-account.xml");
    }
  }

  /** A later default resource would override core-site.xml, so that is looked at first. */
  private static void offer(String setting, String resource) {
    String[] sources = new Configuration().getPropertySources(setting);
    if (sources == null || Arrays.stream(sources).allMatch("core-default.xml"::equals)) {
      Configuration.addDefaultResource("io/octex/s3/" + resource);
    }
  }
}
