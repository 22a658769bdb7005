package io.octex.builder.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.octex.builder.Builds;
import io.octex.runtime.EngineChoice;
import java.io.IOException;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.resource.ExecutorResourceRequest;
import org.apache.spark.resource.ResourceProfile;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class EngineSchedulingTest {
  private final SparkConf cluster = new SparkConf(false).setMaster("yarn");

  @Test
  void autoFollowsTheExecutorsConfiguration() {
    assertThat(EngineScheduling.of(cluster, EngineChoice.AUTO)).isEqualTo(EngineScheduling.CPU);
    cluster.set("spark.executor.resource.gpu.amount", "1");
    assertThat(EngineScheduling.of(cluster, EngineChoice.AUTO))
        .isEqualTo(EngineScheduling.SCHEDULED_GPU);
    assertThat(EngineScheduling.of(cluster, EngineChoice.CPU)).isEqualTo(EngineScheduling.CPU);
  }

  @Test
  void refusesTheGpuEngineOnExecutorsWithoutOne() {
    assertThatThrownBy(() -> EngineScheduling.of(cluster, EngineChoice.GPU))
        .hasMessageContaining("spark.executor.resource.gpu.amount");
    cluster.set("spark.task.resource.gpu.amount", "1");
    assertThatThrownBy(() -> EngineScheduling.of(cluster, EngineChoice.CPU))
        .hasMessageContaining("no executor has");
  }

  @Test
  void allGpuStagesOfAnApplicationShareOneProfile() throws IOException {
    Builds.shared().range(1).count(); // Spark fixes some defaults once, by the property below.
    System.setProperty("spark.testing", "true"); // Or a local Spark refuses any profile.
    try (SparkSession session =
        Builds.replacing("local[1]", Map.of("spark.executor.resource.gpu.amount", 1))) {
      Supplier<ResourceProfile> stage =
          () ->
              new TaskEngine(EngineScheduling.SCHEDULED_GPU, 0, 1)
                  .schedule(session.range(1).javaRDD())
                  .getResourceProfile();

      assertThat(stage.get().taskResourcesJMap().get("gpu").amount()).isOne();
      assertThat(stage.get().id()).isEqualTo(stage.get().id());
    } finally {
      System.clearProperty("spark.testing");
    }
  }

  @Test
  void underDynamicAllocationTheProfileAsksForExecutorsToo() {
    cluster
        .set("spark.executor.cores", "16")
        .set("spark.executor.resource.gpu.amount", "2")
        .set("spark.executor.resource.gpu.discoveryScript", "./find-gpus")
        .set("spark.executor.resource.gpu.vendor", "nvidia.com");
    assertThat(TaskEngine.gpuProfile(cluster, 1).executorResourcesJMap()).isEmpty();

    cluster.set("spark.dynamicAllocation.enabled", "true");
    assertThat(TaskEngine.gpuProfile(cluster, 1).executorResourcesJMap().values())
        .containsExactlyInAnyOrder(
            new ExecutorResourceRequest("cores", 16, "", ""),
            new ExecutorResourceRequest("gpu", 2, "./find-gpus", "nvidia.com"));
  }

  @Test
  void refusesTheSettingThatHangsALocalSpark() {
    SparkConf local = new SparkConf(false).setMaster("local[2]");
    assertThat(EngineScheduling.of(local, EngineChoice.GPU)).isEqualTo(EngineScheduling.LOCAL_GPU);
    local.set("spark.task.resource.gpu.amount", "1");
    assertThatThrownBy(() -> EngineScheduling.of(local, EngineChoice.GPU))
        .hasMessageContaining("wait forever");
  }
}
