package io.octex.server.route;

import io.octex.server.http.RouterProtocol;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Brings the backends to one place. Left alone they look for changes at different moments, and
 * under a stream of upserts would hardly ever agree. The log keeps no earlier states for one to
 * catch up to, so all are asked to look at the same moment, again and again until no write falls
 * between their looks. For the fleet's thread.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A request's failure is part of its result.
final class JointRefresh {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);

  /** A backend whose storage hangs must not hold up the others for long. */
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final List<Backend> backends;
  private final RouterOptions options;
  private final ScheduledExecutorService thread;
  private final Function<Backend, CompletableFuture<Void>> poll;
  private Duration pause = FIRST_PAUSE;
  private boolean running;

  JointRefresh(
      List<Backend> backends,
      RouterOptions options,
      ScheduledExecutorService thread,
      Function<Backend, CompletableFuture<Void>> poll) {
    this.backends = backends;
    this.options = options;
    this.thread = thread;
    this.poll = poll;
  }

  void startIfNeeded() {
    if (running) {
      return;
    }
    if (agree()) {
      pause = FIRST_PAUSE;
      return;
    }
    running = true;
    CompletableFuture.allOf(
            backends.stream()
                .filter(backend -> backend.report().isPresent())
                .map(this::refresh)
                .toArray(CompletableFuture<?>[]::new))
        .whenCompleteAsync((done, failure) -> pause(), thread);
  }

  private CompletableFuture<Void> refresh(Backend backend) {
    return backend
        .post(RouterProtocol.REFRESH, Map.of(), TIMEOUT)
        .thenComposeAsync(result -> poll.apply(backend), thread);
  }

  /**
   * The pause doubles, so backends that cannot agree refresh no more often than they are polled.
   */
  private void pause() {
    thread.schedule(
        () -> {
          running = false;
          startIfNeeded();
        },
        pause.toNanos(),
        TimeUnit.NANOSECONDS);
    pause = Collections.min(List.of(pause.multipliedBy(2), options.poll()));
  }

  /** Whether, for each build, all backends that have it are at the same place. */
  private boolean agree() {
    List<State> heads =
        backends.stream()
            .flatMap(backend -> backend.report().stream())
            .flatMap(report -> report.heads().stream())
            .distinct()
            .toList();
    return heads.stream().map(State::build).distinct().count() == heads.size();
  }
}
