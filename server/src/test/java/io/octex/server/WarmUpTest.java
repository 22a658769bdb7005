package io.octex.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.octex.runtime.EngineChoice;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.server.http.ServerLimits;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarmUpTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itsSearchesSucceedAndLeaveNoTrace(boolean withColumns) throws IOException {
    Path index = withColumns ? Indexes.TYPES : Indexes.SIGNED;
    try (TestServer test = new TestServer(ServerLimits.DEFAULT, null)) {
      test.index =
          OctexIndex.open(index.toString(), OpenOptions.defaults().withEngine(EngineChoice.CPU));

      test.server.serveWarm(test.index);

      assertThat(test.log).noneMatch(line -> line.contains("warm-up"));
      assertThat(test.index.status().batchedQueries()).isZero();
      assertThat(test.index.status().auditing().queries()).isZero();
      assertThat(test.ask(Client.get("/ready")).status()).isEqualTo(200);
    }
  }
}
