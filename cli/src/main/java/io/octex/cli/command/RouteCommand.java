package io.octex.cli.command;

import io.octex.cli.option.ListenOptions;
import io.octex.cli.output.Messages;
import io.octex.server.Router;
import io.octex.server.route.RouterOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "route",
    description = "Puts one endpoint, with the API of serve, in front of servers of shard groups.",
    footer = "%nExample:%n  octex route --backends http://a:8080,http://b:8080")
public final class RouteCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--backends",
      paramLabel = "URL",
      required = true,
      split = ",",
      description = "The servers, as http://HOST:PORT. They get the router's own token.")
  List<String> backends = List.of();

  @Option(
      names = "--backend-timeout",
      paramLabel = "SECONDS",
      description =
          "How long a backend may take over a search before another is asked. Default: ${DEFAULT-VALUE}.")
  int timeout = RouterOptions.DEFAULT_TIMEOUT_SECONDS;

  @Mixin ListenOptions listen;

  /**
   * Java would keep a restarted backend's old address for 30 seconds. It reads these settings only
   * once, so they must be made before any library looks up a name, as logging does when it starts.
   */
  public static void cacheAddressesBriefly() {
    Security.setProperty("networkaddress.cache.ttl", "1");
    Security.setProperty("networkaddress.cache.negative.ttl", "1");
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    RouterOptions options = RouterOptions.of(backends, timeout);
    Duration delay = listen.drainDelay();
    PrintWriter err = spec.commandLine().getErr();
    try (Router router =
        Router.listen(listen.access(), listen.limits(), options, line -> Messages.say(err, line))) {
      Foreground.run(router, delay, () -> {});
    }
    return ExitCode.OK;
  }
}
