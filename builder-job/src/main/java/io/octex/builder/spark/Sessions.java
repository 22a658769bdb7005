package io.octex.builder.spark;

import io.octex.gpu.GpuEngine;
import io.octex.runtime.EngineChoice;
import java.io.Closeable;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;

/** Starts the Spark session of a command. */
public final class Sessions {
  private static final String LOCAL = "local[*]";

  private Sessions() {}

  /**
   * Where Spark is to run in this process on its GPU, opens that on another thread and keeps it
   * open until the result is closed. So the driver starts while Spark does, and only once.
   */
  public static Closeable openGpuAhead(EngineChoice engine) {
    SparkConf conf = new SparkConf().setIfMissing("spark.master", LOCAL);
    if (EngineScheduling.of(conf, engine) != EngineScheduling.LOCAL_GPU) {
      return () -> {};
    }
    // The trial task meets any failure again, and reports it.
    CompletableFuture<GpuEngine> gpu = CompletableFuture.supplyAsync(() -> new GpuEngine(0));
    return () -> {
      var unused = gpu.thenAccept(GpuEngine::close);
    };
  }

  /**
   * Joins what spark-submit set up or, without it, starts a Spark that stays on this host.
   *
   * @param tables whether the session must also see the tables of the cluster's Hive or Glue
   *     catalog
   */
  public static SparkSession start(String name, EngineChoice engine, boolean tables) {
    SparkConf conf = new SparkConf().setIfMissing("spark.app.name", name);
    if (!conf.contains("spark.master")) {
      conf.setMaster(LOCAL)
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
    return SparkSession.builder().config(conf).getOrCreate();
  }
}
