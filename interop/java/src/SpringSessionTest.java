import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import jakarta.servlet.Filter;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.EventListener;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.session.FindByIndexNameSessionRepository;
import org.springframework.session.Session;
import org.springframework.session.data.redis.RedisIndexedSessionRepository;
import org.springframework.session.data.redis.config.annotation.web.http.EnableRedisIndexedHttpSession;
import org.springframework.session.events.AbstractSessionEvent;
import org.springframework.session.events.SessionCreatedEvent;
import org.springframework.session.events.SessionDeletedEvent;
import org.springframework.session.events.SessionExpiredEvent;

/** Two applications share sessions. Spring Session turns on keyspace notifications itself. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpringSessionTest {
  private static final String USER = FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME;

  private final Application shop = new Application();
  private final Application checkout = new Application();

  @AfterAll
  void stop() {
    shop.context.close();
    checkout.context.close();
  }

  @Test
  void sessionFollowsTheUserFromLoginToLogout() throws Exception {
    var browser = new Browser();
    String guest = browser.visit(shop, request -> {
      request.getSession().setAttribute("cart", List.of("tea"));
      return request.getSession().getId();
    });
    checkout.awaitEvent(SessionCreatedEvent.class, guest);

    String member = browser.visit(checkout, request -> {
      request.getSession().setAttribute(USER, "member");
      return request.changeSessionId();
    });
    assertNotEquals(guest, member);
    assertNull(shop.sessions.findById(guest));
    assertEquals(Set.of(member), shop.sessions.findByPrincipalName("member").keySet());
    assertEquals(List.of("tea"), browser.visit(shop, request -> request.getSession().getAttribute("cart")));

    browser.visit(shop, request -> {
      request.getSession().invalidate();
      return null;
    });
    checkout.awaitEvent(SessionDeletedEvent.class, member);
    assertNull(checkout.sessions.findById(member));
  }

  /** Nothing reads the session, so the server must find by itself that it has expired. */
  @Test
  void bothApplicationsHearOfAnExpiry() throws Exception {
    var browser = new Browser();
    String id = browser.visit(shop, request -> {
      request.getSession().setAttribute(USER, "idler");
      request.getSession().setMaxInactiveInterval(2);
      return request.getSession().getId();
    });
    for (var application : List.of(shop, checkout)) {
      assertEquals("idler", application.awaitEvent(SessionExpiredEvent.class, id).getAttribute(USER));
    }
    assertNull(browser.visit(checkout, request -> request.getSession(false)));
    assertEquals(Set.of(), checkout.sessions.findByPrincipalName("idler").keySet());
  }

  @Configuration(proxyBeanMethods = false)
  @EnableRedisIndexedHttpSession
  static class Setup {
    final List<AbstractSessionEvent> events = new CopyOnWriteArrayList<>();

    @Bean
    static LettuceConnectionFactory connections() {
      return Lettuce.connections();
    }

    /** By default, Spring gives up on subscribing after two seconds. */
    @Bean
    static BeanPostProcessor patience() {
      return new BeanPostProcessor() {
        @Override
        public Object postProcessBeforeInitialization(Object bean, String name) {
          if (bean instanceof RedisMessageListenerContainer listeners) {
            listeners.setMaxSubscriptionRegistrationWaitingTime(Scenarios.PATIENCE_MS);
          }
          return bean;
        }
      };
    }

    @EventListener
    void note(AbstractSessionEvent event) {
      events.add(event);
    }
  }

  private static final class Application {
    final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext(Setup.class);
    final RedisIndexedSessionRepository sessions = context.getBean(RedisIndexedSessionRepository.class);

    Session awaitEvent(Class<? extends AbstractSessionEvent> kind, String id) throws InterruptedException {
      var events = context.getBean(Setup.class).events;
      Predicate<AbstractSessionEvent> wanted = event -> kind.isInstance(event) && event.getSessionId().equals(id);
      Scenarios.eventually(kind.getSimpleName() + " arrives", () -> events.stream().anyMatch(wanted));
      return events.stream().filter(wanted).findFirst().orElseThrow().getSession();
    }
  }

  /** Keeps the session's cookie from one request to the next. */
  private static final class Browser {
    private Cookie[] cookies = {};

    <T> T visit(Application application, Function<HttpServletRequest, T> page) throws Exception {
      var request = new MockHttpServletRequest();
      request.setCookies(cookies);
      var response = new MockHttpServletResponse();
      var result = new AtomicReference<T>();
      application.context.getBean(Filter.class)
          .doFilter(request, response, (filtered, unused) -> result.set(page.apply((HttpServletRequest) filtered)));
      if (response.getCookies().length > 0) {
        cookies = response.getCookies();
      }
      return result.get();
    }
  }
}
