package io.octex.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The discovery script, with a script in the place of nvidia-smi. */
class FindGpusTest {
  private static final String WHOLE =
      """
      GPU 0: NVIDIA H100 80GB HBM3 (UUID: GPU-aaaa-0000)
      GPU 1: NVIDIA H100 80GB HBM3 (UUID: GPU-bbbb-1111)
      GPU 2: NVIDIA H100 80GB HBM3 (UUID: GPU-cccc-2222)
      """;
  private static final String INSTANCES =
      """
        MIG 3g.40gb     Device  0: (UUID: MIG-dddd-3333)
        MIG 3g.40gb     Device  1: (UUID: MIG-eeee-4444)
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false |                             | 3
          false | 2                           | 1
          false | 2,0                         | 2
          false | GPU-bbbb,GPU-cccc-2222      | 2
          false | 0,7,1                       | 1
          false | -1                          | 0
          false | ''                          | 0
          true  |                             | 1
          true  | 0,1                         | 2
          true  | MIG-eeee-4444               | 1
          true  | MIG-dddd-3333,MIG-eeee-4444 | 1
          true  | MIG-ffff-5555               | 0
          """)
  void countsWhatCudaWouldShow(boolean mig, String visible, int count) throws Exception {
    Path smi =
        Files.writeString(
            folder.resolve("nvidia-smi"),
            "#!/bin/sh\ncat <<END\n" + WHOLE + (mig ? INSTANCES : "") + "END\n");
    assertThat(smi.toFile().setExecutable(true)).isTrue();

    String printed =
        Service.start(
                folder,
                Map.of("PATH", folder + ":" + System.getenv("PATH")),
                "env",
                visible == null ? "-uCUDA_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES=" + visible,
                Path.of("../conf/find-gpus").toAbsolutePath())
            .exits(0);

    assertThat(new ObjectMapper().readTree(printed).get("addresses"))
        .map(JsonNode::textValue)
        .isEqualTo(IntStream.range(0, count).mapToObj(String::valueOf).toList());
  }
}
