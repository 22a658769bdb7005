package io.octex.server.endpoint;

import io.octex.server.http.Endpoint;

/** A path of the {@link io.octex.server.wire.RouterProtocol}, which only routers ask. */
interface BackendEndpoint extends Endpoint {
  @Override
  default boolean takesBody() {
    return true;
  }

  @Override
  default boolean isForUsers() {
    return false;
  }
}
