"""What a page does in the browser: Gradio runs each of these functions when an event fires."""

# A result is current only if its request succeeded and nothing was edited after it was sent.
ON_EDIT = '() => { document.querySelector(".orchid-page").dataset.state = "edited"; }'
ON_REQUEST = '() => { document.querySelector(".orchid-page").dataset.state = "sent"; }'
ON_ANSWER = """async () => {
    const page = document.querySelector(".orchid-page");
    if (page.dataset.state === "sent") page.dataset.state = "";
    await new Promise(requestAnimationFrame);
    const result = document.querySelector("#result");
    for (const group of result.querySelectorAll("[data-opens]")) {
        document.querySelector(`#${group.dataset.opens} > button:not(.open)`)?.click();
    }
    // On a phone the result is below the form.
    if (result.getBoundingClientRect().top < 0 || innerWidth <= 900) result.scrollIntoView();
}"""
