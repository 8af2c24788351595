// Runs before the page is laid out, so that nothing moves when the other scripts start.
document.documentElement.classList.add("scripted");
