package io.octex.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.octex.lattice.data.InvalidInputException;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a server listens, and who may ask it. Any address but loopback requires a token. */
public final class Access {
  private static final Pattern TOKEN = Pattern.compile("[!-~]{16,1024}");
  private static final Pattern BEARER = Pattern.compile("(?i)bearer +(.*)");
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.[0-9]{1,3}){3}|\\[(::|(0:){7})1])(:[0-9]+)?");

  private final InetSocketAddress address;
  private final @Nullable String token;

  private Access(InetSocketAddress address, @Nullable String token) {
    this.address = address;
    this.token = token;
  }

  /** White space around the token, such as a file's last line break, is no part of it. */
  public static Access of(InetSocketAddress address, @Nullable String token) {
    if (token == null) {
      InvalidInputException.check(
          address.getAddress().isLoopbackAddress(),
          address.getHostString()
              + " is not loopback, so it needs a token; give --token-file or set OCTEX_TOKEN");
      return new Access(address, null);
    }
    InvalidInputException.check(
        TOKEN.matcher(token.strip()).matches(),
        "the token must be 16 to 1,024 ASCII characters without spaces; try openssl rand -hex 32");
    return new Access(address, token.strip());
  }

  InetSocketAddress address() {
    return address;
  }

  /** Adds the token, if there is one, to a request for a server that has the same. */
  void authorize(HttpHeaders headers) {
    if (token != null) {
      headers.set(HttpHeaderNames.AUTHORIZATION, "Bearer " + token);
    }
  }

  /** Throws if a request with these headers may not be answered. */
  void check(HttpHeaders headers, boolean needsToken) {
    if (token == null) {
      refuseWebPages(headers);
    } else if (needsToken) {
      Matcher given = BEARER.matcher(headers.get(HttpHeaderNames.AUTHORIZATION, ""));
      // The comparison's time depends only on the length of its first argument.
      if (!given.matches()
          || !MessageDigest.isEqual(given.group(1).getBytes(UTF_8), token.getBytes(UTF_8))) {
        throw new HttpException(
                HttpResponseStatus.UNAUTHORIZED,
                "the token is missing or wrong; send Authorization: Bearer TOKEN")
            .with("www-authenticate", "Bearer");
      }
    }
  }

  /**
   * Keeps a browser's web pages from using a server that has no token. A page that points its own
   * DNS name at loopback still sends that name as the Host, and any other page sends an Origin or
   * Sec-Fetch-Site header.
   */
  private static void refuseWebPages(HttpHeaders headers) {
    if (!LOOPBACK_HOST.matcher(headers.get(HttpHeaderNames.HOST, "localhost")).matches()) {
      throw new HttpException(
          HttpResponseStatus.FORBIDDEN,
          "without a token, the Host header must be localhost or a loopback address");
    }
    if (headers.contains(HttpHeaderNames.ORIGIN)
        || !headers.get("sec-fetch-site", "none").equals("none")) {
      throw new HttpException(
          HttpResponseStatus.FORBIDDEN, "without a token, requests from web pages are refused");
    }
  }
}
