"""How a conversation becomes a prompt for the models that ibid imports."""

from dataclasses import dataclass

STOPS = ["<|im_end|>", "<|im_start|>"]


@dataclass(frozen=True, slots=True)
class ChatFormat:
    go: str
    """Ollama's template."""
    jinja: str
    """The same for llama.cpp, which reads it from the model's file."""


CHATML = ChatFormat(
    go=(
        "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
        "<|im_start|>assistant\n"
    ),
    jinja=(
        "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
        "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
    ),
)

# The model's own format with thinking off, which leaves the system's turn unclosed. Its dates are left
# out, because a server rereads a prompt from the first token that differs.
_OPENING = "<|im_start|>system\n## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n"
_THOUGHTLESS_TURN = "<|im_start|>assistant\n<think>\n\n</think>\n"
SMOLLM3 = ChatFormat(
    go=(
        _OPENING + "{{ if .System }}{{ .System }}{{ else }}You are a helpful assistant.{{ end }}\n\n"
        '{{ range .Messages }}{{ if ne .Role "system" }}'
        '{{ if eq .Role "assistant" }}' + _THOUGHTLESS_TURN + "{{ else }}<|im_start|>user\n{{ end }}"
        "{{ .Content }}<|im_end|>\n{{ end }}{{ end }}" + _THOUGHTLESS_TURN
    ),
    jinja=(
        _OPENING + "{{ messages[0].content if messages[0].role == 'system' "
        "else 'You are a helpful assistant.' }}\n\n"
        "{% for m in messages %}{% if m.role != 'system' %}"
        "{% if m.role == 'assistant' %}" + _THOUGHTLESS_TURN + "{% else %}<|im_start|>user\n{% endif %}"
        "{{ m.content }}<|im_end|>\n{% endif %}{% endfor %}"
        "{% if add_generation_prompt %}" + _THOUGHTLESS_TURN + "{% endif %}"
    ),
)
