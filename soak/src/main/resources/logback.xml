<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- It warns of every connection that a fault breaks. -->
  <logger name="io.lettuce" level="ERROR"/>
  <!-- Time-outs of connections that were being made when the servers were stopped. -->
  <logger name="io.netty.util.concurrent.DefaultPromise.rejectedExecution" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
