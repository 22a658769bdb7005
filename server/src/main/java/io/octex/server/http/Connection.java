package io.octex.server.http;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One client's requests, one at a time. It runs on one I/O thread, and never waits. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class Connection extends SimpleChannelInboundHandler<HttpObject> {
  /** One request, from its headers until the last byte of its answer is sent. */
  private final class Exchange {
    final long began = System.nanoTime();
    final MemoryBudget.Share share = budget.new Share();
    final HttpRequest request;
    @Nullable Endpoint endpoint;

    /** Null once the request is refused, or has been handed on. */
    @Nullable RequestBody body = new RequestBody();

    Exchange(HttpRequest request) {
      this.request = request;
    }
  }

  private final Dispatcher dispatcher;
  private final MemoryBudget budget;
  private final OpenConnections clients;
  private final Channel channel;
  private volatile @Nullable Exchange current;

  /** Since when it has been the client's turn to send or read; null while it is the server's. */
  private volatile @Nullable Long awaitedSince;

  /**
   * Whether more of a request is to come. Closing the socket meanwhile would reset it, and the
   * client would lose the answer.
   */
  private volatile boolean receiving;

  /** Whether the current answer is this connection's last. */
  private boolean ending;

  Connection(Channel channel, Dispatcher dispatcher, MemoryBudget budget, OpenConnections clients) {
    this.channel = channel;
    this.dispatcher = dispatcher;
    this.budget = budget;
    this.clients = clients;
  }

  /** For any thread, as are the next three. */
  boolean owesAnswer() {
    return current != null;
  }

  /** Whether it is between two requests. */
  boolean isIdle() {
    return current == null && !receiving;
  }

  /** For how many nanoseconds the client has kept the server waiting. */
  long awaitedFor(long now) {
    Long since = awaitedSince;
    return since == null ? Long.MIN_VALUE : now - since;
  }

  void drop() {
    channel.close();
  }

  @Override
  public void channelActive(ChannelHandlerContext client) {
    awaitClient();
    clients.add(this);
  }

  @Override
  public void channelInactive(ChannelHandlerContext client) {
    clients.remove(this);
    Exchange exchange = current;
    if (exchange != null && exchange.body != null) {
      exchange.share.release();
    }
  }

  /** A client that has closed its sending side may still be waiting for its answer. */
  @Override
  public void userEventTriggered(ChannelHandlerContext client, Object event) {
    if (event instanceof ChannelInputShutdownEvent) {
      ending = true;
      receiving = false;
      Exchange exchange = current;
      if (exchange == null || exchange.body != null) {
        client.close();
      }
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext client, Throwable cause) {
    client.close();
  }

  @Override
  protected void channelRead0(ChannelHandlerContext client, HttpObject part) {
    if (isIdle()) {
      awaitClient(); // This comes first, or the idle time would count against the shorter limit.
    }
    receiving = part.decoderResult().isSuccess() && !(part instanceof LastHttpContent);
    if (part instanceof HttpRequest request) {
      if (current != null) {
        ending = true; // Pipelining is not supported; HTTP has the client resend after the close.
      } else if (!ending) {
        current = new Exchange(request);
      }
    }
    Exchange exchange = current;
    if (exchange == null || exchange.body == null) {
      closeIfDone(client);
      return;
    }
    try {
      receive(client, exchange, exchange.body, part);
    } catch (RuntimeException | OutOfMemoryError e) {
      exchange.body = null;
      ending |= !(part instanceof LastHttpContent);
      send(client, exchange, dispatcher.explain(e));
    }
  }

  private void receive(
      ChannelHandlerContext client, Exchange exchange, RequestBody body, HttpObject part) {
    if (part.decoderResult().isFailure()) {
      ending = true;
      throw HttpException.badRequest(
          "malformed HTTP: " + part.decoderResult().cause().getMessage());
    }
    if (part instanceof HttpRequest request) {
      exchange.endpoint = dispatcher.admit(request);
      body.expect(HttpUtil.getContentLength(request, 0L));
      if (HttpUtil.is100ContinueExpected(request)) {
        client.writeAndFlush(
            new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.CONTINUE));
      }
    }
    Endpoint endpoint = Objects.requireNonNull(exchange.endpoint);
    if (part instanceof HttpContent chunk) {
      int bytes = chunk.content().readableBytes();
      dispatcher.checkBodySize(endpoint, exchange.request, (long) body.size() + bytes);
      exchange.share.addBytes(bytes);
      body.add(chunk.content());
    }
    if (part instanceof LastHttpContent) {
      exchange.body = null;
      awaitedSince = null;
      endpoint
          .answer(
              new Call(
                  exchange.request.headers(), body.contents(), exchange.share, client.executor()))
          .exceptionally(dispatcher::explain)
          .thenAcceptAsync(response -> send(client, exchange, response), client.executor());
    }
  }

  private void send(ChannelHandlerContext client, Exchange exchange, FullHttpResponse response) {
    HttpRequest request = exchange.request;
    dispatcher.answered(request, response.status().code(), System.nanoTime() - exchange.began);
    ending |= dispatcher.isStopping() || !HttpUtil.isKeepAlive(request);
    response.headers().set("connection", ending ? "close" : "keep-alive");
    awaitClient();
    client
        .writeAndFlush(
            request.method().equals(HttpMethod.HEAD)
                ? response.replace(Unpooled.EMPTY_BUFFER)
                : response)
        .addListener(
            written -> {
              exchange.share.release();
              current = null;
              awaitClient();
              closeIfDone(client);
              if (!written.isSuccess()) {
                client.close();
              }
            });
  }

  private void awaitClient() {
    awaitedSince = System.nanoTime();
  }

  private void closeIfDone(ChannelHandlerContext client) {
    if (ending && current == null && !receiving) {
      client.close();
    }
  }
}
