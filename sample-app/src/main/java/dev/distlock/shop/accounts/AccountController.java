package dev.distlock.shop.accounts;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Positive;
import jakarta.validation.constraints.PositiveOrZero;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class AccountController {

    record Opening(@PositiveOrZero int cents) {}

    record Account(long id, long cents) {}

    record Transfer(long from, long to, @Positive int cents) {}

    private final Accounts accounts;

    AccountController(Accounts accounts) {
        this.accounts = accounts;
    }

    @PostMapping("/accounts")
    Account open(@RequestBody @Valid Opening opening) {
        return new Account(accounts.open(opening.cents()), opening.cents());
    }

    @GetMapping("/accounts/{id}")
    Account account(@PathVariable long id) {
        return new Account(id, accounts.balance(id));
    }

    @PostMapping("/transfers")
    void transfer(@RequestBody @Valid Transfer transfer) {
        accounts.transfer(transfer.from(), transfer.to(), transfer.cents());
    }
}
