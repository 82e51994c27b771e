import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** What all scenarios share. They run at once on one server, so each has keys of its own. */
final class Scenarios {
  static final String HOST = "127.0.0.1";

  /** The shared server, then five that are Redlock's alone. */
  static final List<Integer> PORTS =
      Arrays.stream(System.getenv("INTEROP_PORTS").split(",")).map(Integer::valueOf).toList();

  static final int PORT = PORTS.get(0);

  /** Only a failing scenario waits this long. */
  static final Duration PATIENCE = Duration.ofMinutes(1);

  static final int PATIENCE_MS = (int) PATIENCE.toMillis();

  private Scenarios() {}

  /** A piece of work for the thread with this number. */
  interface Work {
    void run(int thread) throws Exception;
  }

  static <T> Future<T> inBackground(Callable<T> work) {
    var task = new FutureTask<>(work);
    var thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  static <T> T result(Future<T> future) throws Exception {
    return future.get(PATIENCE_MS, TimeUnit.MILLISECONDS);
  }

  /** Has some threads each repeat the work, all at once. */
  static void contend(int threads, int rounds, Work work) throws Exception {
    var running =
        IntStream.range(0, threads)
            .mapToObj(thread -> inBackground(() -> repeat(rounds, thread, work)))
            .toList();
    for (var thread : running) {
      result(thread);
    }
  }

  private static Void repeat(int rounds, int thread, Work work) throws Exception {
    for (int round = 0; round < rounds; round++) {
      work.run(thread);
    }
    return null;
  }

  static void eventually(String what, BooleanSupplier condition) throws InterruptedException {
    var deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      assertTrue(Instant.now().isBefore(deadline), "gave up waiting until " + what);
      Thread.sleep(10);
    }
  }

  /** A critical section that fails when too many threads are in it. */
  static final class Room {
    private final int seats;
    private final AtomicInteger inside = new AtomicInteger();

    Room(int seats) {
      this.seats = seats;
    }

    /** Stays long enough for a thread that a faulty lock lets in to be seen. */
    void visit() throws InterruptedException {
      assertTrue(inside.incrementAndGet() <= seats, "more than " + seats + " got in at once");
      Thread.sleep(2);
      inside.decrementAndGet();
    }

    void assertEmpty() {
      assertEquals(0, inside.get());
    }
  }
}
