package io.octex.server.route;

import io.octex.server.http.HttpException;
import io.octex.server.state.ServiceState;
import java.util.function.Consumer;

/** A router is ready while its backends can give a whole answer. */
public final class RouterState extends ServiceState {
  private final Fleet fleet;

  public RouterState(int queueLimit, Fleet fleet, Consumer<String> log) {
    super(queueLimit, log);
    this.fleet = fleet;
    fleet.metrics().register(metrics().registry(), fleet);
  }

  @Override
  public boolean isStarting() {
    return fleet.isStarting();
  }

  @Override
  public void requireReady() {
    if (fleet.routing() instanceof Routing.Outage outage) {
      throw HttpException.unavailable(outage.cause());
    }
  }

  /** Restarting a router brings no backend back, so it is live for as long as it answers. */
  @Override
  public void requireLive() {}
}
