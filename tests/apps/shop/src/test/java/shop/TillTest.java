package shop;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.junit.Assert.assertEquals;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import java.lang.instrument.Instrumentation;
import java.util.List;
import net.bytebuddy.agent.ByteBuddyAgent;
import net.bytebuddy.agent.builder.AgentBuilder;
import net.bytebuddy.agent.builder.ResettableClassFileTransformer;
import net.bytebuddy.asm.Advice;
import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;

@FixMethodOrder(MethodSorters.NAME_ASCENDING) // The repeated work comes last, so that a leak in it goes on to the end.
public class TillTest {
    @Test public void beginsWithARush() {
        for (int i = 0; i < 20_000; i++) assertEquals(120, Till.total(new Till(), List.of("tea"), System.getenv("EARLY_LEAK") != null));
    }

    @Test public void mocksAFinalClass() {
        Till till = mock(Till.class);
        when(till.price("tea")).thenReturn(5);
        assertEquals(6, Till.total(till, List.of("tea"), false));
    }

    static class NoTax {
        @Advice.OnMethodExit static void exit(@Advice.Return(readOnly = false) int tax) { tax = 0; }
    }

    @Test public void mocksAStaticMethod() {
        Instrumentation agent = ByteBuddyAgent.install();
        ResettableClassFileTransformer mock = new AgentBuilder.Default().disableClassFormatChanges().with(AgentBuilder.RedefinitionStrategy.RETRANSFORMATION)
                .type(named("shop.Till"))
                .transform((builder, type, loader, module, domain) -> builder.visit(Advice.to(NoTax.class).on(named("tax"))))
                .installOn(agent);
        assertEquals(100, Till.total(new Till(), List.of("tea"), false));
        mock.reset(agent, AgentBuilder.RedefinitionStrategy.RETRANSFORMATION);
        assertEquals(120, Till.total(new Till(), List.of("tea"), false));
    }

    @Test public void servesManyCustomers() {
        for (int i = 0; i < 40_000; i++) assertEquals(120, Till.total(new Till(), List.of("tea"), System.getenv("LEAK") != null));
    }
}
