package io.octex.server.route;

import java.util.Locale;

/** How a request to a backend ended. */
enum BackendStatus {
  OK,
  /** The client's own fault, for which any replica would refuse. */
  REFUSED,
  OVERLOADED,
  /** The backend no longer has the state that was asked for. */
  MOVED_ON,
  /** It is loading or stopping, or the connection failed. */
  UNAVAILABLE,
  TIMEOUT,
  ERROR;

  static BackendStatus of(int status) {
    return switch (status) {
      case 200 -> OK;
      case 400, 409, 413 -> REFUSED;
      case 410 -> MOVED_ON;
      case 429 -> OVERLOADED;
      case 503 -> UNAVAILABLE;
      default -> ERROR;
    };
  }

  /** Whether the backend's next report settles it, so that a search may ask it again. */
  boolean isPassing() {
    return this == MOVED_ON || this == UNAVAILABLE;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
