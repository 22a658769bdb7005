package io.octex.server.route;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.octex.lattice.data.Metric;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Which state is chosen. A backend is written as its shard of two and its states, newest first,
 * each a build's letter and a place. An exclamation mark says that its refresh fails.
 */
class RouteChooserTest {
  private final RouteChooser chooser = new RouteChooser();
  private final Map<Integer, Backend> backends = new HashMap<>();
  private long now;

  @Test
  void itStaysUntilEveryReplicaHasTheNewBuildOrHasHadItsTime() {
    assertThat(choose("0 a1", "0 a1", "1 a1", "1 a1")).isEqualTo("a1");
    assertThat(choose("0 b1 a1", "0 b1 a1", "1 a1", "1 a1")).isEqualTo("a1");
    assertThat(choose("0 b1 a1", "0 b1 a1", "1 b1 a1", "1 a1")).isEqualTo("a1");
    now += RouteChooser.WAIT_FOR_BUILD.toNanos() - 1;
    assertThat(choose("0 b2 a2 a1", "0 b2 a2 a1", "1 b2 a2 a1", "1 a2 a1")).isEqualTo("a2");
    now++;
    assertThat(choose("0 b2 a2", "0 b2 a2", "1 b2 a2", "1 a2")).isEqualTo("b2");
  }

  @Test
  void aReplicaThatIsBehindIsWaitedForUnlessItFails() {
    assertThat(choose("0 a1", "1 a1", "1 a1")).isEqualTo("a1");
    assertThat(choose("0 a2 a1", "1 a2 a1", "1 a1")).isEqualTo("a1");
    now += RouteChooser.WAIT_FOR_CHANGES.toNanos();
    assertThat(choose("0 a2 a1", "1 a2 a1", "1 a1")).isEqualTo("a2");
    assertThat(choose("0 a3 a2", "1 a3 a2", "1! a2")).isEqualTo("a3");
  }

  @Test
  void aRollbackThatOnlySomeHaveSeenDoesNotMakeItFlap() {
    assertThat(choose("0 b1 a1", "1 b1 a1")).isEqualTo("b1");
    assertThat(choose("0 a1 b1", "1 b1 a1")).isEqualTo("b1");
    assertThat(choose("0 a1 b1", "1 a1 b1")).isEqualTo("a1");
  }

  @Test
  void itFallsBackOnAnOlderStateRatherThanAnswerNothing() {
    assertThat(choose("0 b1 a1", "1 b1 a1")).isEqualTo("b1");
    assertThat(choose("0 b1 a1", "1 a1")).isEqualTo("a1");
    assertThat(choose("0 b1", "1 a1"))
        .isEqualTo("no backend answers for shard 1 of build b at place 1");
  }

  @Test
  void restartedBackendsReplaceOnlyThoseThatFail() {
    assertThat(choose("0 a1", "1 a1")).isEqualTo("a1");
    assertThat(choose("0 a1", "1 a1", "0 a2", "1 a2")).isEqualTo("a1");
    assertThat(choose("0 a1", "1! a1", "0 a2", "1 a2")).isEqualTo("a2");
  }

  @Test
  void theLagCountsWhileAGroupCannotFollow() {
    choose("0 a2 a1", "1 a1");
    now += 7;
    assertThat(((Routing.Whole) routing("0 a3 a1", "1 a1")).lag()).hasNanos(7);
    assertThat(((Routing.Whole) routing("0 a3 a1", "1 a3 a1")).lag()).isZero();
  }

  private String choose(String... written) {
    Routing routing = routing(written);
    return routing instanceof Routing.Whole whole
        ? whole.route().state().name()
        : ((Routing.Outage) routing).cause();
  }

  private Routing routing(String... written) {
    return chooser.choose(
        IntStream.range(0, written.length).mapToObj(i -> report(i, written[i].split(" "))).toList(),
        now);
  }

  private Report report(int number, String[] words) {
    Backend backend = backends.computeIfAbsent(number, n -> new Backend(URI.create("b" + n), null));
    JsonNode version =
        new ObjectMapper().createObjectNode().put("failure", words[0].endsWith("!") ? "x" : null);
    List<Integer> shards = List.of(words[0].charAt(0) - '0');
    return new Report(
        "index",
        Stream.of(words)
            .skip(1)
            .map(
                name ->
                    new State(name, name.substring(0, 1), name.substring(1), "", Metric.L2, 8, 2))
            .map(state -> new Offer(backend, state, shards, version))
            .toList());
  }
}
