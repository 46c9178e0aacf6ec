package dev.sortie.adapter.http;

import static dev.sortie.testing.Heard.outcome;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sortie.robot.Answer;
import dev.sortie.robot.Connection;
import dev.sortie.robot.RobotSpec;
import dev.sortie.robot.Start;
import dev.sortie.testing.Heard;
import dev.sortie.testing.TestAuthority;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpAdapterTest {
    private static final Start START = new Start("a 1", "Dock", Map.of("bay", 9007199254740993L), "m", 7, null);

    private final Heard heard = new Heard();
    private PlainRobot robot;
    private Connection connection;
    private RobotSpec.Tls tls;

    @BeforeEach
    void listen() throws IOException {
        robot = new PlainRobot();
    }

    @AfterEach
    void close() throws IOException {
        connection.close();
        robot.close();
    }

    @Test
    void sendsWhatTheProtocolSays() throws InterruptedException {
        connectAndWait();
        assertThat(robot.requests.take().head())
                .startsWith("get /amr/events http/1.1")
                .contains("accept: text/event-stream", "sortie-epoch: 7", "authorization: bearer s3cret");

        assertThat(outcome(connection.start(START))).isEqualTo(Answer.ACCEPTED);
        PlainRobot.Request put = robot.requests.take();
        assertThat(put.head())
                .startsWith("put /amr/actions/a%201 ")
                .contains("content-type: application/json", "sortie-epoch: 7", "authorization: bearer s3cret")
                .doesNotContain("chunked");
        assertThat(put.body())
                .isEqualTo(
                        "{\"id\":\"a 1\",\"type\":\"Dock\",\"inputs\":{\"bay\":9007199254740993},\"missionId\":\"m\",\"epoch\":7}");

        robot.answer = "HTTP/1.0 404 Not Found\r\n\r\n";
        assertThat(outcome(connection.cancel("a 1"))).isEqualTo(Answer.UNKNOWN);
        assertThat(robot.requests.take().head())
                .startsWith("delete /amr/actions/a%201 ")
                .doesNotContain("chunked");

        connection.heartbeat();
        assertThat(robot.requests.take().head())
                .startsWith("post /amr/heartbeat ")
                .contains("sortie-epoch: 7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            204 No Content          |                           | ACCEPTED | ''
            409 Conflict            | the lift is up            | REFUSED  | the lift is up
            422 Unprocessable       | {"detail": "no such bay"} | REFUSED  | no such bay
            404 No such action      | <html>…</html>            | REFUSED  | 404 No such action
            401 Unauthorized        | s3cret has expired        | REFUSED  | *** has expired
            307 Temporary Redirect  |                           | RETRY    | it answered 307 Temporary Redirect
            500 Server Error        |                           | IN_DOUBT | it answered 500 Server Error
            502 Bad Gateway         |                           | IN_DOUBT | it answered 502 Bad Gateway
            503 Service Unavailable |                           | IN_DOUBT | it answered 503 Service Unavailable
            504 Gateway Timeout     |                           | IN_DOUBT | it answered 504 Gateway Timeout
            """)
    void readsTheAnswerToAStart(String status, String body, Answer.Kind kind, String message)
            throws InterruptedException {
        connectAndWait();
        robot.answer = "HTTP/1.0 " + status + "\r\nLocation: /elsewhere\r\n\r\n" + requireNonNullElse(body, "");

        assertThat(outcome(connection.start(START))).isEqualTo(new Answer(kind, message));
        assertThat(robot.requests).hasSize(2);
    }

    @Test
    void leavesAStartUnansweredThatMayHaveArrived() throws InterruptedException {
        connectAndWait();
        robot.answer = "";

        assertThatThrownBy(() -> outcome(connection.start(START))).hasCauseInstanceOf(IOException.class);
        assertThat(robot.requests).hasSize(2);
    }

    @Test
    void retriesAStartThatNeverLeft() throws Exception {
        connectAndWait();
        robot.stopListening();

        await().until(() -> outcome(connection.start(START)).kind() == Answer.Kind.RETRY);
    }

    @Test
    void keepsOnlyTheBeginningOfALongRefusal() throws InterruptedException {
        connectAndWait();
        robot.answer = "HTTP/1.0 400 Bad Request\r\n\r\n" + "no ".repeat(1 << 20);

        assertThat(outcome(connection.start(START)).message())
                .startsWith("no no")
                .hasSize(300);
    }

    @Test
    void aCancelPassesStartsAndHeartbeatsThatHang() throws InterruptedException {
        connectAndWait();
        robot.answer = null;
        for (int i = 0; i < 40; i++) {
            connection.start(START);
            connection.heartbeat();
        }
        await().until(() -> robot.requests.size() == 1 + 16 + 1);
        robot.answer = "HTTP/1.0 200 OK\r\n\r\n";

        assertThat(outcome(connection.cancel("a"))).isEqualTo(Answer.ACCEPTED);
        assertThat(robot.requests).hasSize(19);
    }

    @Test
    void doesNotFollowARedirectOfTheStream() {
        robot.events = "HTTP/1.0 302 Found\r\nLocation: /elsewhere\r\nContent-Length: 0\r\n\r\n";
        connect();

        assertThat(heard.reason()).isEqualTo("the robot answered GET /events with 302 Found");
        assertThat(robot.requests).hasSize(1);
    }

    @Test
    void closesOnAReportThatCannotBeRead() {
        robot.events = PlainRobot.STREAM + "data: {\"actions\": [{\"id\": \"a\", \"state\": \"s3cret\"}]}\n\n";
        connect();

        assertThat(heard.reason()).contains("cannot be read: an action's state is '***', not RUNNING");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HTTP/1.1 202 Accepted~Content-Length: 2~~{}                           | 1
            HTTP/1.1 204 No Content~~                                             | 1
            HTTP/1.1 100 Continue~~HTTP/1.1 103 Early Hints~~HTTP/1.1 204 Done~~  | 1
            HTTP/1.1 200 OK~Transfer-Encoding: chunked~~2~{}~0~~                  | 1
            HTTP/1.1 200 OK~Content-Length: 0~Connection: close~~                 | 3
            HTTP/1.0 200 OK~Content-Length: 0~~                                   | 3
            """)
    void usesASocketAgainIfTheAnswerAllowsIt(String answer, int sockets) throws InterruptedException {
        connectAndWait();
        robot.keepsAlive = true;
        robot.answer = answer.replace("~", "\r\n");

        for (int i = 0; i < 3; i++) {
            assertThat(outcome(connection.start(START))).isEqualTo(Answer.ACCEPTED);
        }
        assertThat(robot.socketsAccepted()).isEqualTo(1 + sockets);
    }

    @Test
    void refusesACertificateForAnotherHost() {
        useTls("127.0.0.2");
        connect();

        assertThat(heard.reason()).contains("127.0.0.1");
        assertThat(robot.requests).isEmpty();
    }

    @Test
    void takesTheEndOfTlsForTheEndOfTheSocket() throws InterruptedException {
        useTls("127.0.0.1");
        connectAndWait();
        robot.answer = "";

        assertThatThrownBy(() -> outcome(connection.start(START)))
                .hasRootCauseMessage("the robot closed the connection");
    }

    private void useTls(String robotsAddress) {
        TestAuthority authority = new TestAuthority();
        robot.tls = authority.identity(robotsAddress);
        tls = authority.identity("127.0.0.1");
    }

    private void connect() {
        connection = new HttpAdapter()
                .connect(new RobotSpec("amr", "http", robot.url() + "/amr/", "s3cret", tls, Map.of()), 7, heard);
    }

    private void connectAndWait() throws InterruptedException {
        connect();
        heard.nextReport();
    }
}
