package io.octex.cli.command;

import io.octex.cli.option.AuditOption;
import io.octex.cli.option.EngineOptions;
import io.octex.cli.option.IndexOption;
import io.octex.cli.output.Messages;
import io.octex.lattice.data.InvalidInputException;
import io.octex.runtime.OctexIndex;
import io.octex.runtime.OpenOptions;
import io.octex.server.Server;
import io.octex.server.http.Access;
import io.octex.server.http.ServerLimits;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "serve",
    description = "Answers searches over HTTP, and follows the live version and its changes.",
    footer = "%nExample:%n  octex serve --index my-index --port 8080")
public final class ServeCommand implements Callable<Integer> {
  private static final Pattern SHARD_GROUP = Pattern.compile("([0-9]{1,9})/([0-9]{1,9})");
  private static final int NETWORK_DRAIN_DELAY = 5;

  @Spec CommandSpec spec;
  @Mixin IndexOption index;

  @Option(names = "--port", paramLabel = "P", description = "0 takes a free one. Default: 8080.")
  int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen. Any address but loopback needs a token. Default: 127.0.0.1.")
  String host = "127.0.0.1";

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the bearer token that clients must send. Default: OCTEX_TOKEN, if set.")
  @Nullable Path tokenFile;

  @Option(
      names = "--refresh",
      paramLabel = "SECONDS",
      description =
          "How often to look for a new version, changes and calibration; 0 for never. Default: 10.")
  long refresh = OpenOptions.defaults().refresh().toSeconds();

  @Option(
      names = "--shard-group",
      paramLabel = "I/N",
      description = "Loads only the shards whose number, divided by N, leaves I. Default: all.")
  String shardGroup = "0/1";

  @Option(
      names = "--max-request-bytes",
      paramLabel = "N",
      description = "The largest request body. Default: ${DEFAULT-VALUE}.")
  int maxRequestBytes = ServerLimits.DEFAULT.requestBytes();

  @Option(
      names = "--max-hits",
      paramLabel = "N",
      description = "The most queries times k in one request. Default: ${DEFAULT-VALUE}.")
  int maxHits = ServerLimits.DEFAULT.hits();

  @Option(
      names = "--max-queue",
      paramLabel = "N",
      description = "The most searches that wait or run; more get 429. Default: ${DEFAULT-VALUE}.")
  int maxQueue = ServerLimits.DEFAULT.queue();

  @Option(
      names = "--drain-delay",
      paramLabel = "SECONDS",
      description =
          "How long to take new searches after SIGTERM, while a load balancer notices. Default: 5, or 0 on loopback.")
  @Nullable Integer drainDelay;

  @Mixin AuditOption audit;
  @Mixin EngineOptions engine;

  @Override
  public Integer call() throws IOException, InterruptedException {
    InvalidInputException.checkRange("--port", port, 0, 65535);
    OpenOptions options = openOptions();
    InetAddress address = address();
    int delay =
        Objects.requireNonNullElse(
            drainDelay, address.isLoopbackAddress() ? 0 : NETWORK_DRAIN_DELAY);
    InvalidInputException.checkRange("--drain-delay", delay, 0, 3600);
    Access access = Access.of(new InetSocketAddress(address, port), token());
    ServerLimits limits = ServerLimits.of(maxRequestBytes, maxHits, maxQueue);
    PrintWriter err = spec.commandLine().getErr();

    try (Server server = Server.listen(access, limits, line -> Messages.say(err, line))) {
      Thread onSignal = new Thread(() -> stop(server, Duration.ofSeconds(delay)), "octex-drain");
      Runtime.getRuntime().addShutdownHook(onSignal);
      try {
        server.serve(OctexIndex.open(index.location, options));
        awaitHalt();
      } finally {
        withdraw(onSignal);
      }
    }
    return ExitCode.OK;
  }

  /**
   * Drains, and halts the JVM, which is the only way to exit with 0 after a signal. The index stays
   * open, since closing it would wait for a version that is loading.
   */
  private static void stop(Server server, Duration delay) {
    server.drain(delay);
    Runtime.getRuntime().halt(ExitCode.OK);
  }

  /**
   * Removes the hook. If a signal is what made the loading fail, the hook is running already, and
   * this waits for it to halt the JVM.
   */
  private static void withdraw(Thread hook) throws InterruptedException {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      awaitHalt();
    }
  }

  private static void awaitHalt() throws InterruptedException {
    Thread.currentThread().join();
  }

  private OpenOptions openOptions() {
    Matcher group = SHARD_GROUP.matcher(shardGroup);
    InvalidInputException.check(
        group.matches(), "--shard-group must be I/N, such as 0/2, not " + shardGroup);
    InvalidInputException.checkRange("--refresh", refresh, 0, Integer.MAX_VALUE);
    return engine
        .openOptions()
        .withRefresh(Duration.ofSeconds(refresh))
        .withAudits(!audit.off)
        .withShardGroup(Integer.parseInt(group.group(1)), Integer.parseInt(group.group(2)));
  }

  private InetAddress address() {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new InvalidInputException("--host " + host + " is not a known address", e);
    }
  }

  private @Nullable String token() {
    try {
      return tokenFile == null
          ? System.getenv("OCTEX_TOKEN")
          : Files.readString(tokenFile).replace("\ufeff", "");
    } catch (CharacterCodingException e) {
      throw new InvalidInputException("--token-file is not UTF-8 text; save it as UTF-8", e);
    } catch (IOException e) {
      // The name is left out, in case it is the token itself.
      throw new InvalidInputException(
          "cannot read --token-file: " + e.getClass().getSimpleName(), e);
    }
  }
}
