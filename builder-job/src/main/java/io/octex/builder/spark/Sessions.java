package io.octex.builder.spark;

import io.octex.runtime.EngineChoice;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Starts the Spark session of a command. */
public final class Sessions {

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
    if (tables && Metastore.isUsable(conf)) {
      conf.setIfMissing("spark.sql.catalogImplementation", "hive");
    }
    return conf;
  }
}
