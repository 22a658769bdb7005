package io.octex.builder.spark;

import io.octex.runtime.EngineChoice;
import java.io.File;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Starts the Spark session of a command. */
public final class Sessions {
  private static final Pattern SETTING =
      Pattern.compile("(spark\\.(hadoop\\.|sql\\.)?)?(hive\\.i?metastore|javax\\.jdo)\\..*");

  private Sessions() {}

  /** Starts a session with the settings of {@link #conf}. */
  public static SparkSession start(String name, EngineChoice engine, boolean tables) {
    return SparkSession.builder().config(conf(name, engine, tables)).getOrCreate();
  }

  /**
   * The settings that spark-submit gave or, without it, those of a Spark that stays on this host.
   *
   * @param tables whether the session must also see the tables of the cluster's Hive or Glue
   *     catalog
   */
  public static SparkConf conf(String name, EngineChoice engine, boolean tables) {
    SparkConf conf = new SparkConf().setIfMissing("spark.app.name", name);
    if (!conf.contains("spark.master")) {
      conf.setMaster("local[*]")
          .set("spark.driver.host", "127.0.0.1")
          .set("spark.driver.bindAddress", "127.0.0.1")
          .setIfMissing("spark.ui.enabled", "false");
    } else {
      conf.setIfMissing("spark.log.level", "WARN"); // Spark's own log would bury the progress.
    }
    // This comes first, since some mistakes would keep Spark from even starting.
    EngineScheduling scheduling = EngineScheduling.of(conf, engine);
    if (scheduling == EngineScheduling.SCHEDULED_GPU && DynamicAllocation.isOn(conf)) {
      DynamicAllocation.releaseIdleExecutors(conf);
    }
    if (tables && isUsable(conf)) {
      conf.setIfMissing("spark.sql.catalogImplementation", "hive");
    }
    return conf;
  }

  /**
   * Finds out whether there is a Hive metastore, or Glue in its place. A submitted job sees its
   * tables only if it turns on Hive support. Without a metastore, Hive support would create one in
   * the working folder, and two jobs in that folder would then lock each other out.
   */
  private static boolean isUsable(SparkConf conf) {
    return hasResource("org/apache/spark/sql/hive/HiveSessionStateBuilder.class")
        && hasMetastore(conf);
  }

  static boolean hasMetastore(SparkConf conf) {
    return hasResource("hive-site.xml")
        || new File("metastore_db").isDirectory()
        || Arrays.stream(conf.getAll()).anyMatch(entry -> SETTING.matcher(entry._1()).matches())
        || !new Configuration().getValByRegex("^" + SETTING.pattern()).isEmpty();
  }

  private static boolean hasResource(String name) {
    return Thread.currentThread().getContextClassLoader().getResource(name) != null;
  }
}
