package io.octex.server.http;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests to one other server, over connections that it keeps. It follows no redirect and
 * uses no proxy, so the token goes nowhere else. A request that waits holds no thread, whereas the
 * JDK's client starts one for each answer on a host with two cores. Safe for many threads.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failure closes the channel, which ends the reply.
public final class Upstream implements AutoCloseable {
  /** An answer that has arrived whole. */
  public record Reply(int status, byte[] body) {}

  private static final int LARGEST_REPLY =
      (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);

  private final URI url;
  private final Access access;
  private final EventLoopGroup io;
  private final ChannelGroup open;
  private final Deque<Link> idle = new ConcurrentLinkedDeque<>();

  /** Looking a name up blocks, and one that hangs must hold up no other server's. */
  private final ExecutorService resolver =
      Executors.newSingleThreadExecutor(new DefaultThreadFactory("octex-resolve", true));

  /** The server gets the token of this access, if that has one. */
  public Upstream(URI url, Access access, EventLoopGroup io) {
    this.url = url;
    this.access = access;
    this.io = io;
    open = new DefaultChannelGroup(io.next());
  }

  /**
   * The reply fails with a {@link TimeoutException} if it is not whole in time, and with a {@link
   * TooLongFrameException} if it is too large to hold.
   */
  public CompletableFuture<Reply> post(
      String path, Map<String, String> headers, Duration timeout, ByteBuffer... body) {
    FullHttpRequest request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.POST, path, Unpooled.wrappedBuffer(body));
    headers.forEach(request.headers()::set);
    request.headers().set(HttpHeaderNames.HOST, url.getRawAuthority());
    HttpUtil.setContentLength(request, request.content().readableBytes());
    access.authorize(request.headers());

    CompletableFuture<Reply> reply = new CompletableFuture<>();
    reply.orTimeout(timeout.toNanos(), TimeUnit.NANOSECONDS);
    Link link = idle.pollFirst();
    if (link == null) {
      resolver.execute(() -> lookUp(request, reply));
    } else {
      link.send(request, reply);
    }
    return reply;
  }

  /** Fails the requests that are under way, for a server that is known to be gone. */
  public void dropConnections() {
    open.close();
  }

  @Override
  public void close() {
    resolver.shutdown();
  }

  /** The name is looked up for each new connection, since a restarted server may have moved. */
  private void lookUp(FullHttpRequest request, CompletableFuture<Reply> reply) {
    if (reply.isDone()) {
      return;
    }
    InetSocketAddress address =
        new InetSocketAddress(url.getHost(), url.getPort() < 0 ? 80 : url.getPort());
    if (address.isUnresolved()) {
      reply.completeExceptionally(new UnknownHostException("its name does not resolve"));
      return;
    }
    // From any other thread, a group that has stopped would log its refusal and fail no reply.
    EventLoop thread = io.next();
    try {
      thread.execute(() -> connect(thread, address, request, reply));
    } catch (RejectedExecutionException e) {
      reply.completeExceptionally(e);
    }
  }

  private void connect(
      EventLoop thread,
      InetSocketAddress address,
      FullHttpRequest request,
      CompletableFuture<Reply> reply) {
    Link link = new Link();
    ChannelFuture connected =
        new Bootstrap()
            .group(thread)
            .channel(NioSocketChannel.class)
            .option(ChannelOption.TCP_NODELAY, true)
            .handler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    open.add(channel);
                    channel
                        .pipeline()
                        .addLast(
                            new HttpClientCodec(), new HttpObjectAggregator(LARGEST_REPLY), link);
                  }
                })
            .connect(address);
    connected.addListener(
        done -> {
          if (done.isSuccess()) {
            link.send(request, reply);
          } else {
            reply.completeExceptionally(done.cause());
          }
        });
  }

  /** One connection, which carries one request at a time. */
  private final class Link extends SimpleChannelInboundHandler<FullHttpResponse> {
    private volatile @Nullable Channel channel;
    private volatile @Nullable CompletableFuture<Reply> awaited;

    void send(FullHttpRequest request, CompletableFuture<Reply> reply) {
      Channel own = Objects.requireNonNull(channel);
      awaited = reply;
      // A late answer must not be taken for that of the next request.
      reply.whenComplete(
          (answer, failure) -> {
            if (failure != null) {
              own.close();
            }
          });
      own.writeAndFlush(request)
          .addListener(
              written -> {
                if (!written.isSuccess()) {
                  reply.completeExceptionally(written.cause());
                }
              });
    }

    @Override
    public void handlerAdded(ChannelHandlerContext server) {
      channel = server.channel();
    }

    @Override
    protected void channelRead0(ChannelHandlerContext server, FullHttpResponse response) {
      CompletableFuture<Reply> reply = awaited;
      if (reply == null || response.decoderResult().isFailure()) {
        exceptionCaught(server, new IOException("its answer is not HTTP, or was cut short"));
        return;
      }
      Reply whole = new Reply(response.status().code(), ByteBufUtil.getBytes(response.content()));
      awaited = null;
      if (reply.complete(whole) && HttpUtil.isKeepAlive(response)) {
        idle.addFirst(this);
      } else {
        server.close();
      }
    }

    @Override
    public void channelInactive(ChannelHandlerContext server) {
      idle.remove(this);
      exceptionCaught(server, new IOException("the connection closed"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext server, Throwable cause) {
      CompletableFuture<Reply> reply = awaited;
      if (reply != null) {
        reply.completeExceptionally(cause);
      }
      server.close();
    }
  }
}
