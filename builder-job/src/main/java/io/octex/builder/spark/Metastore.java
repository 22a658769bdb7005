package io.octex.builder.spark;

import java.io.File;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;

/**
 * Finds out whether there is a Hive metastore, or Glue in its place. A submitted job sees its
 * tables only if it turns on Hive support. Without a metastore, Hive support would create one in
 * the working folder, and two jobs in that folder would then lock each other out.
 */
final class Metastore {
  private static final Pattern SETTING =
      Pattern.compile("(spark\\.(hadoop\\.|sql\\.)?)?(hive\\.i?metastore|javax\\.jdo)\\..*");

  private Metastore() {}

  static boolean isUsable(SparkConf conf) {
    return hasResource("org/apache/spark/sql/hive/HiveSessionStateBuilder.class")
        && isConfigured(conf);
  }

  static boolean isConfigured(SparkConf conf) {
    return hasResource("hive-site.xml")
        || new File("metastore_db").isDirectory()
        || Arrays.stream(conf.getAll()).anyMatch(entry -> SETTING.matcher(entry._1()).matches())
        || !new Configuration().getValByRegex("^" + SETTING.pattern()).isEmpty();
  }

  private static boolean hasResource(String name) {
    return Thread.currentThread().getContextClassLoader().getResource(name) != null;
  }
}
